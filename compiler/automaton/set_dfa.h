// All patterns of a set as one DFA, whose answer is the first pattern that matches.
#pragma once

#include <span>
#include <vector>

#include "compiler/automaton/dfa.h"
#include "runtime/artifact/pattern.h"

namespace minke::automaton {

struct SetDfa {
  Dfa dfa;                         // Not yet minimal.
  std::vector<uint32_t> fallback;  // Ascending: the regexes that the DFA leaves out.
  size_t work = 0;                 // Edges of regexes followed, in all tries.
};

// Answers are indices into `patterns`. A null pattern matches nothing.
SetDfa build_set_dfa(std::span<const Pattern* const> patterns);

}  // namespace minke::automaton
