// All patterns of a set as one DFA, whose answer is the first pattern that matches.
#pragma once

#include <span>
#include <vector>

#include "compiler/automaton/dfa.h"
#include "runtime/model/pattern.h"

namespace minke::automaton {

struct SetDfa {
  Dfa dfa;                         // Not yet minimal.
  std::vector<uint32_t> fallback;  // Ascending: the regexes that the DFA leaves out.
  size_t work = 0;                 // Edges of regexes followed, in all tries.

  // An answer below the number of patterns is the index of the first that matches. Any other stands
  // for a list here: the conditional patterns that match, and then the first other one, if any
  // does.
  uint32_t pattern_count = 0;
  std::vector<std::vector<uint32_t>> lists;

  // The patterns that are left to choose from, in order.
  std::vector<uint32_t> candidates(uint32_t answer) const {
    if (answer == kNoMatch) return {};
    return answer < pattern_count ? std::vector{answer} : lists[answer - pattern_count];
  }
};

// A null pattern matches nothing. One that is `conditional` belongs to a route that may yet turn
// the request down, so it does not hide those after it.
SetDfa build_set_dfa(std::span<const Pattern* const> patterns,
                     const std::vector<bool>& conditional = {});

}  // namespace minke::automaton
