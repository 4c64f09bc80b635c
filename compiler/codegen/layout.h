// Which steps start a function, and which functions share a piece.
#pragma once

#include <optional>
#include <vector>

#include "compiler/codegen/pieces.h"

namespace minke::codegen {

struct Layout {
  std::vector<std::optional<FunctionRef>> function_of_step;  // Only for the steps that start one.
  std::vector<std::vector<uint32_t>> pieces;                 // The first step of each function.
};

// Whether an exit leads back to its own step after one byte. Such a loop is a scan, not a jump.
inline bool is_byte_loop(const automaton::Step& step, uint32_t number, automaton::Exit exit) {
  return step.run.empty() && exit == automaton::Exit{false, number};
}

Layout lay_out(const std::vector<automaton::Step>& steps);

}  // namespace minke::codegen
