// A regex as a tree. RE2 keeps its own tree private, so this parser reads the same syntax again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/automaton/byte_set.h"

namespace minke::automaton {

enum class Assertion : uint8_t {
  kTextStart,
  kTextEnd,
  kLineStart,
  kLineEnd,
  kWordBoundary,
  kNoWordBoundary,
};

struct Syntax {
  enum class Kind : uint8_t { kByte, kAssertion, kSequence, kChoice, kRepeat };
  static constexpr int kUnbounded = -1;

  Kind kind = Kind::kSequence;
  ByteSet bytes;                                // kByte
  Assertion assertion = Assertion::kTextStart;  // kAssertion
  int min = 0, max = 0;                         // kRepeat, of its one child
  std::vector<Syntax> children;
};

// Nothing if RE2 refuses the regex, or if the tree might not mean exactly what RE2 makes of it.
// Groups and greed are dropped: they do not change whether a path matches.
std::optional<Syntax> parse_regex(std::string_view text);

}  // namespace minke::automaton
