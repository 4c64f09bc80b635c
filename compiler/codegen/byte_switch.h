// How the code picks the way on from a step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/codegen/ir_text.h"
#include "compiler/codegen/layout.h"

namespace minke::codegen {

// By one byte, once any loop is done: the usual exit, and the bytes that take another.
struct ByteSwitch {
  ByteSwitch(const automaton::Step& step, uint32_t number);

  // Whether the answer can be computed with a few tests, and no branch to mispredict.
  bool is_simple_answer() const;

  automaton::Exit usual;
  std::vector<automaton::Step::Branch> others;  // The path's end is the byte 0.
  std::vector<ByteRange> loop;
};

// By several bytes. A lookup's time goes into mispredicted branches, one for each level of a tree
// of literal paths. A perfect hash of the next word picks the one candidate in a single jump.
struct WordDispatch {
  struct Candidate {
    std::string text;  // Still to be compared.
    automaton::Exit exit;
    uint32_t slot = 0;
  };

  // The slot is (word * multiplier) >> shift. The multiplier's low zeros drop the surplus bytes.
  uint64_t multiplier = 0;
  int shift = 0;
  std::vector<Candidate> candidates;
};

// Nothing unless it saves a level.
std::optional<WordDispatch> dispatch_by_word(const ByteSwitch& first,
                                             const std::vector<automaton::Step>& steps,
                                             const Layout& layout);

}  // namespace minke::codegen
