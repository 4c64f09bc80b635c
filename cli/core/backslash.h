#pragma once

#include <string>
#include <string_view>

namespace minke::cli {

// With a backslash before each backslash, and before each byte of `special`.
inline std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || special.contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// The glob that matches this text alone.
inline std::string literal_glob(std::string_view text) { return backslashed(text, "*?["); }

}  // namespace minke::cli
