// A set whose regexes pass the state budget together, as one DFA and a prefilter for the rest.
#pragma once

#include <span>
#include <vector>

#include "compiler/automaton/set_dfa.h"

namespace minke::automaton {

// A route that the DFA leaves out. runtime/artifact/prefilter.h says how it is found.
struct Filtered {
  Pattern literal;  // A string prefix, for the finder.
  uint32_t route = 0;
  uint32_t next = kNoMatch;  // The next member whose literal this one's starts with.
  bool has_automaton = false;
};

struct SplitSet {
  SetDfa main;
  // All of main.fallback, with each literal before those that it starts with. Empty if none of them
  // has an automaton of its own.
  std::vector<Filtered> filtered;
};

SplitSet split_set(std::span<const Pattern* const> patterns, const std::vector<bool>& conditional);

// Whether a pattern that is left out gets an automaton of its own, and not RE2.
bool gets_own_automaton(const Pattern& pattern);

}  // namespace minke::automaton
