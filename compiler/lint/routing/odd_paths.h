// Why no request has a certain path. Each function gives the reason, or nothing.
#pragma once

#include <string>
#include <string_view>

#include "runtime/artifact/pattern.h"

namespace minke::lint {

// It goes on into a query or a fragment, or ends in a space. A request could spell these with
// escapes, but the author did not mean one to.
std::string beyond_the_path(std::string_view written, const Pattern& pattern);

// It is plain text that normalisation would change or refuse.
std::string never_normal(const Pattern& pattern);

}  // namespace minke::lint
