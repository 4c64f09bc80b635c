// A minimal DFA in the form that both matchers execute. Chains of states with one way on become
// runs of literal bytes, and states whose answer is settled become exits that end the walk.
#pragma once

#include <string>
#include <vector>

#include "compiler/automaton/dfa.h"

namespace minke::automaton {

// Short enough that a run and the byte after it can be read at once, inside a path's padding.
inline constexpr size_t kMaxRun = 48;

struct Exit {
  bool is_answer = true;
  uint32_t value = kNoMatch;  // An answer, or a step's number.

  auto operator<=>(const Exit&) const = default;
};

// Compares the run, and then branches on one more byte.
struct Step {
  struct Branch {
    uint8_t first, last;
    Exit exit;
  };

  std::string run;
  uint32_t on_miss = kNoMatch;   // The answer if the path differs from the run.
  uint32_t at_end = kNoMatch;    // The answer if the path ends after the run.
  std::vector<Branch> branches;  // They cover the bytes 1 to 255, in order.

  // Whether the run can be compared together with text before it whose mismatch answers `miss`.
  bool extends_text(uint32_t miss) const { return run.empty() || on_miss == miss; }
};

struct Steps {
  Exit start;
  std::vector<Step> steps;
};

Steps to_steps(const Dfa& minimal);

// The steps as runtime/artifact/dfa_table.h reads them.
std::string encode_table(const Steps& steps);

}  // namespace minke::automaton
