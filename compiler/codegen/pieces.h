// A matcher as LLVM modules.
//
// Each function is a tree of steps, so a position in the path is a constant offset from its one
// argument. A step with several predecessors starts a function of its own, and is reached by a tail
// call: a plain jump. A large matcher is cut into pieces, which are compiled in parallel and cached
// one by one, and which keep LLVM's time linear.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/automaton/steps.h"

namespace minke::codegen {

struct FunctionRef {
  uint32_t piece, function;
};

// Its IR holds no number that depends on the rest of the matcher, so an edit elsewhere leaves it as
// it was. It defines @f0, @f1 and so on, and the linker supplies @far0, @far1... and @answers.
struct Piece {
  std::string ir;
  std::vector<FunctionRef> far;
  std::vector<uint32_t> answers;
};

// The matcher is @f0 of the first piece.
std::vector<Piece> to_pieces(const automaton::Steps& steps);

}  // namespace minke::codegen
