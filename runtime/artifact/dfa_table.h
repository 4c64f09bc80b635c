// A set's DFA as an artifact stores it, and the matcher that walks it.
//
// A table is a sequence of little-endian 32-bit words: the exit that starts the walk, then nodes.
// An exit is an answer, marked by kAnswerBit, or the position of a node in words. A node compares a
// run of literal bytes and then branches on one more:
//
//   TableNode | exits[last_exit + 1] | run[run_length] | choices[span] | zeros up to a whole word
//
// Byte b takes exits[choices[b - low]] if that choice exists, else exits[0]. Most of a route table
// is literal text, which costs one byte for each state. Every node reads at least one byte and a
// NUL ends the walk, so even a table full of cycles ends.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/model/target.h"

namespace minke {

inline constexpr uint32_t kAnswerBit = uint32_t{1} << 31;  // kNoMatch has it already.

struct TableNode {
  uint8_t run_length;
  uint8_t low;
  uint8_t span;
  uint8_t last_exit;
  uint32_t on_miss;  // The answer if the path differs from the run.
  uint32_t at_end;   // The answer if the path ends after the run.
};

// Whether run_table is safe on these bytes, and answers only kNoMatch or less than `route_count`.
bool is_valid_table(std::string_view table, uint32_t route_count);

// The first route that matches `path`, or kNoMatch. Reads nothing after the path's NUL.
uint32_t run_table(std::string_view table, const char* path);

}  // namespace minke
