#pragma once

#include <string>
#include <string_view>

namespace minke::manifest {

// As kubectl reads a file: UTF-16 after its byte order mark, else UTF-8, with U+FFFD for each byte
// that is neither. The mark itself is dropped, and lines that all end in CR alone end in LF.
std::string to_utf8(std::string bytes);

bool is_ascii(std::string_view text);

}  // namespace minke::manifest
