// Thompson's construction: a syntax tree as a graph with free moves.
#pragma once

#include <optional>
#include <vector>

#include "compiler/automaton/syntax.h"

namespace minke::automaton {

struct Nfa {
  struct Node {
    enum class Kind : uint8_t { kMatch, kByte, kAssertion, kFork };

    Kind kind = Kind::kMatch;
    Assertion assertion = Assertion::kTextStart;
    uint32_t next = 0;
    uint32_t other = 0;  // kFork: the second way on. kByte: an index into `byte_sets`.
  };

  std::vector<Node> nodes;
  std::vector<ByteSet> byte_sets;  // No two are equal.
  uint32_t start = 0;
};

// Nothing if counted repetitions unfold to more than `max_nodes`.
std::optional<Nfa> build_nfa(const Syntax& tree, size_t max_nodes);

}  // namespace minke::automaton
