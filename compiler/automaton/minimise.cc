// Partition refinement. States start in one block, and a block splits when its states differ in
// their answers or in the blocks that their edges lead to. Only the predecessors of a state that
// changed block are looked at again, and the largest part of a split keeps the block's number, so a
// state moves O(log n) times. Edges stay ranges throughout: nothing is done once for each byte.

#include <algorithm>
#include <numeric>

#include "compiler/automaton/dfa.h"
#include "compiler/automaton/state_table.h"

namespace minke::automaton {
namespace {

class Predecessors {
 public:
  explicit Predecessors(const Dfa& dfa) : bounds_(dfa.size() + 1) {
    for (StateId state = 0; state < dfa.size(); ++state) {
      for (const Edge& edge : dfa.edges(state)) ++bounds_[edge.to];
    }
    std::partial_sum(bounds_.begin(), bounds_.end(), bounds_.begin());
    states_.resize(bounds_.back());
    for (StateId state = 0; state < dfa.size(); ++state) {
      for (const Edge& edge : dfa.edges(state)) states_[--bounds_[edge.to]] = state;
    }
  }

  std::span<const StateId> of(StateId state) const {
    return {states_.data() + bounds_[state], states_.data() + bounds_[state + 1]};
  }

 private:
  std::vector<uint32_t> bounds_;
  std::vector<StateId> states_;
};

class Partition {
 public:
  explicit Partition(const Dfa& dfa)
      : dfa_(dfa), predecessors_(dfa), order_(dfa.size()), places_(dfa.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    for (StateId state = 0; state < dfa.size(); ++state) places_[state].position = state;
    blocks_.push_back({0, static_cast<uint32_t>(dfa.size()), static_cast<uint32_t>(dfa.size())});
    pending_.push_back(0);
    for (size_t i = 0; i < pending_.size(); ++i) split(pending_[i]);  // NOLINT: it grows.
  }

  uint32_t block_of(StateId state) const { return places_[state].block; }
  size_t block_count() const { return blocks_.size(); }

 private:
  // A range of order_. The states before `clean` are to be looked at again; the rest are alike.
  struct Block {
    uint32_t begin, clean, end;

    uint32_t size() const { return end - begin; }
  };
  struct Place {
    uint32_t block = 0, position = 0;
  };

  uint32_t signature(StateId state) {
    words_.assign(1, dfa_.answer(state));
    for (const Edge& edge : dfa_.edges(state)) {
      const uint32_t block = block_of(edge.to);
      if (words_.size() > 1 && words_.back() == block) words_.resize(words_.size() - 2);
      words_.push_back(edge.last);
      words_.push_back(block);
    }
    return signatures_.intern(words_);
  }

  void place(StateId state, uint32_t position) {
    order_[position] = state;
    places_[state].position = position;
  }

  // Sorts a block into parts_ of equal signature. The clean states are last, and stay where they
  // are.
  void sort_into_parts(const Block& block) {
    signatures_.clear();
    signed_.clear();
    if (block.clean < block.end) signature(order_[block.clean]);
    for (uint32_t i = block.begin; i < block.clean; ++i) {
      signed_.emplace_back(order_[i], signature(order_[i]));
    }
    parts_.assign(signatures_.size(), {});
    parts_[0].end = block.end - block.clean;
    for (const auto& [state, part] : signed_) ++parts_[part].end;
    uint32_t end = block.end;
    for (Block& part : parts_) {
      part = {end - part.end, end - part.end, end};
      end = part.begin;
    }
    for (const auto& [state, part] : signed_) place(state, parts_[part].clean++);
    for (Block& part : parts_) part.clean = part.begin;
  }

  void split(uint32_t id) {
    sort_into_parts(blocks_[id]);
    std::iter_swap(parts_.begin(), std::ranges::max_element(parts_, {}, &Block::size));
    blocks_[id] = parts_[0];
    moved_.clear();
    for (const Block& part : std::span(parts_).subspan(1)) {
      for (uint32_t i = part.begin; i < part.end; ++i) {
        places_[order_[i]].block = blocks_.size();
        moved_.push_back(order_[i]);
      }
      blocks_.push_back(part);
    }
    for (const StateId state : moved_) {
      for (const StateId predecessor : predecessors_.of(state)) look_again(predecessor);
    }
  }

  void look_again(StateId state) {
    const auto [id, position] = places_[state];
    Block& block = blocks_[id];
    if (position < block.clean || block.size() == 1) return;
    if (block.clean == block.begin) pending_.push_back(id);
    place(order_[block.clean], position);
    place(state, block.clean++);
  }

  const Dfa& dfa_;
  Predecessors predecessors_;
  std::vector<StateId> order_;
  std::vector<Place> places_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> pending_;

  // Scratch space of one split.
  StateTable signatures_;
  std::vector<uint32_t> words_;
  std::vector<std::pair<StateId, uint32_t>> signed_;
  std::vector<Block> parts_;
  std::vector<StateId> moved_;
};

}  // namespace

Dfa minimise(const Dfa& dfa) {
  const Partition partition(dfa);
  std::vector<StateId> numbers(partition.block_count(), kNoState);
  std::vector<StateId> kept;
  const auto number = [&](StateId state) {
    StateId& id = numbers[partition.block_of(state)];
    if (id == kNoState) {
      id = kept.size();
      kept.push_back(state);
    }
    return id;
  };
  Dfa minimal;
  for (StateId id = number(kStart); id < kept.size(); ++id) {
    minimal.add_state(dfa.answer(kept[id]));
    for (const Edge& edge : dfa.edges(kept[id])) minimal.add_edge(edge.last, number(edge.to));
  }
  return minimal;
}

}  // namespace minke::automaton
