// Texts with nginx's variables in them, as templates. A variable that depends on more than the URL
// stays as it is written.
#pragma once

#include <string>
#include <string_view>

#include "runtime/model/action.h"

namespace minke::nginx {

Template text_template(std::string_view text);

// For a redirect, in which $uri is escaped again.
Template location_template(std::string_view text);

// `origin`, and then the request's path and query.
Template same_request_at(std::string_view origin, bool keeps_final_slash);

// A target's own query comes before the request's, and a final "?" drops the request's.
BuildPath rewrite_to(std::string_view target);

// 2 for "/$2/$1", and 0 if it uses no group.
size_t highest_group(std::string_view text);

// The first variable in `text` that depends on more than the URL, such as "$remote_addr". Or empty.
std::string foreign_variable(std::string_view text);

}  // namespace minke::nginx
