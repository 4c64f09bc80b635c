// Chooses among the routes that a set's DFA leaves out, so that a request tries few of them.
//
// Each has a literal, in small letters, that all its paths hold. The finder is an automaton whose
// answer is the first member with the longest literal that a text starts with. It runs from each
// byte of the path, and `next` leads from its answer to the other members that start there.
#pragma once

#include <span>
#include <string_view>

#include "runtime/artifact/dfa_table.h"
#include "runtime/artifact/format.h"

namespace minke {

// An automaton as code, or else as its table.
struct Runnable {
  NativeMatcher code = nullptr;
  std::string_view table;

  uint32_t operator()(const char* path) const {
    return code != nullptr ? code(path) : run_table(table, path);
  }
};

// The members whose literals the path holds: each once, in the order of their routes. The result is
// valid until this thread's next call.
std::span<const format::Filtered> prefilter(std::span<const format::Filtered> members,
                                            Runnable finder, std::string_view path);

}  // namespace minke
