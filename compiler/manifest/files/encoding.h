#pragma once

#include <string>

namespace minke::manifest {

// As kubectl reads a file: UTF-16 after its byte order mark, else UTF-8, with U+FFFD for each byte
// that is neither. The mark itself is dropped.
std::string to_utf8(std::string bytes);

}  // namespace minke::manifest
