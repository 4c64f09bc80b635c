#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace minke {

// The numbers are stored in artifacts.
enum class MatchKind : uint8_t {
  kExact = 0,         // The same bytes.
  kPrefix = 1,        // The text, or the text, a slash and anything. It has no trailing slash.
  kStringPrefix = 2,  // The text and anything.
  kRegex = 3,         // RE2 syntax over bytes; anchored at the start, open at the end.
  kDefault = 4,       // A default backend: any path.
};

// What a route asks of a normalised path, whatever kind of object it came from.
struct Pattern {
  MatchKind kind = MatchKind::kDefault;
  std::string text;

  auto operator<=>(const Pattern&) const = default;
};

}  // namespace minke
