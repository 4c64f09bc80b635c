// Paths that do not mean what they seem to.
#pragma once

#include <string>
#include <string_view>

#include "runtime/model/pattern.h"

namespace minke::lint {

// It holds characters that are at home in a regex or a glob, and not in a URL.
bool looks_like_pattern(std::string_view path);

// Each of the following gives the reason why no request has the path, or nothing.

// It goes on into a query or a fragment, or ends in a space. A request could spell these with
// escapes, but the author did not mean one to.
std::string beyond_the_path(std::string_view written, const Pattern& pattern);

// It is plain text that normalisation would change or refuse.
std::string never_normal(const Pattern& pattern);

}  // namespace minke::lint
