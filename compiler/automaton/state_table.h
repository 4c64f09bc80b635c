#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/automaton/dfa.h"

namespace minke::automaton {

// Numbers the states of an automaton under construction, each described by a list of words.
class StateTable {
 public:
  // The number of the state with this description. A new one gets the next number.
  StateId intern(std::span<const uint32_t> words);

  // The next number, for a state that is known never to come up again.
  StateId add_unique(std::span<const uint32_t> words);

  // Valid until a state is added.
  std::span<const uint32_t> operator[](StateId state) const {
    return {words_.data() + bounds_[state], words_.data() + bounds_[state + 1]};
  }

  size_t size() const { return bounds_.size() - 1; }
  size_t interned() const { return interned_; }

  void clear();

 private:
  struct Slot {
    uint32_t hash = 0;
    StateId state = kNoState;
  };
  static constexpr size_t kFirstSlots = 16;

  void grow();

  std::vector<uint32_t> words_;
  std::vector<size_t> bounds_ = {0};
  std::vector<Slot> slots_ = std::vector<Slot>(kFirstSlots);
  size_t interned_ = 0;
};

}  // namespace minke::automaton
