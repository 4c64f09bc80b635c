#pragma once

#include <string>
#include <string_view>

namespace minke::observe {

// Whether it is all printable ASCII that needs no backslash, as nearly all text is.
bool is_plain(std::string_view text);

// printable(text) in quotes, as both JSON and a Prometheus label take it.
std::string in_quotes(std::string_view text);

}  // namespace minke::observe
