// How the paths of one pattern lie to those of another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/model/pattern.h"

namespace minke::prove {

enum class Overlap : uint8_t {
  kNone,      // No request's path matches both.
  kNarrower,  // The first matches a part of what the second does, and nothing else.
  kOther,     // They are equal, the first reaches beyond the second, or it cannot be told.
};

Overlap compare_patterns(const Pattern& first, const Pattern& second);

// Roughly the automaton states that comparing them may take.
size_t comparison_cost(const Pattern& first, const Pattern& second);

}  // namespace minke::prove
