#pragma once

#include <string>
#include <string_view>

namespace minke::observe {

// Appends printable(text), which is always UTF-8, and is quick if `text` is plain.
void append_printable(std::string& out, std::string_view text);

// The same in quotes, as both JSON and a Prometheus label take it.
void append_quoted(std::string& out, std::string_view text);

}  // namespace minke::observe
