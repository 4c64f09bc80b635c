// A deterministic automaton over the bytes of a path.
//
// A path holds no NUL, so edges cover the bytes 1 to 255, as ranges. The answer for a path is that
// of the state where it ends: a route's number, or kNoMatch.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/model/target.h"

namespace minke::automaton {

using StateId = uint32_t;

inline constexpr StateId kStart = 0;
inline constexpr StateId kNoState = UINT32_MAX;
inline constexpr int kFirstByte = 1;
inline constexpr int kLastByte = 255;

// Takes the bytes after those of the edge before it, up to `last`.
struct Edge {
  uint8_t last;
  StateId to;

  bool operator==(const Edge&) const = default;
};

class Dfa {
 public:
  // States are added in the order of their numbers, each followed by its edges in byte order.
  void add_state(uint32_t answer) {
    answers_.push_back(answer);
    bounds_.push_back(bounds_.back());
  }

  void add_edge(int last, StateId to) {
    if (bounds_.back() > bounds_[size() - 1] && edges_.back().to == to) {
      edges_.back().last = last;
      return;
    }
    edges_.push_back({static_cast<uint8_t>(last), to});
    ++bounds_.back();
  }

  size_t size() const { return answers_.size(); }
  uint32_t answer(StateId state) const { return answers_[state]; }
  std::span<const Edge> edges(StateId state) const {
    return {edges_.data() + bounds_[state], edges_.data() + bounds_[state + 1]};
  }

  // Whether the rest of the path cannot change the answer. A minimal DFA has no other such states.
  bool is_settled(StateId state) const {
    return edges(state).size() == 1 && edges(state)[0].to == state;
  }

  StateId next(StateId state, uint8_t byte) const {
    const Edge* edge = edges(state).data();
    while (edge->last < byte) ++edge;
    return edge->to;
  }

  StateId walk(std::string_view path, StateId state = kStart) const {
    for (const char byte : path) state = next(state, byte);
    return state;
  }

  uint32_t run(std::string_view path) const { return answer(walk(path)); }

  bool operator==(const Dfa&) const = default;

 private:
  std::vector<uint32_t> answers_;
  std::vector<uint32_t> bounds_ = {0};
  std::vector<Edge> edges_;
};

// Calls visit(first, last, to) for each edge of a state.
template <typename Visit>
void for_each_edge(const Dfa& dfa, StateId state, Visit visit) {
  int first = kFirstByte;
  for (const Edge& edge : dfa.edges(state)) {
    visit(first, int{edge.last}, edge.to);
    first = edge.last + 1;
  }
}

// The smallest DFA with the same answers. Its numbering depends on those answers alone, so two DFAs
// that behave alike become equal.
Dfa minimise(const Dfa& dfa);

}  // namespace minke::automaton
