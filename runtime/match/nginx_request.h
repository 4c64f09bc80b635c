// A request as nginx reads it, for the profile ingress-nginx.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/artifact/enums.h"
#include "runtime/base/result.h"
#include "runtime/match/request.h"

namespace minke {

// What nginx matches: the path decoded once (%2F and %25 too), with single slashes and no dot
// segments. A failure is the reason for its 400.
Result<std::string> nginx_path(std::string_view target);

// The spelling in a URL of a path that is already normal under `profile`.
std::string spell_path(Profile profile, std::string_view normal);

// The values of nginx's variables for one request.
struct NginxVariables {
  const Request& request;
  std::string_view host;  // Normalised.
  std::string_view path;  // From nginx_path.
  bool drops_slash = false;
  std::span<const std::string> groups;  // $1 and on.

  // A variable that depends on more than the URL stays as it is written.
  std::string expand(std::string_view text) const;
};

// The first variable in `text` that depends on more than the URL, such as "$remote_addr". Or empty.
std::string foreign_variable(std::string_view text);

// What nginx sends for a rewritten path.
std::string nginx_escape(std::string_view path);

}  // namespace minke
