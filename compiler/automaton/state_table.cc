#include "compiler/automaton/state_table.h"

#include <algorithm>
#include <utility>

#include "runtime/base/hash.h"

namespace minke::automaton {

StateId StateTable::intern(std::span<const uint32_t> words) {
  if (2 * interned_ >= slots_.size()) grow();
  const auto hash = static_cast<uint32_t>(
      hash64({reinterpret_cast<const char*>(words.data()), words.size_bytes()}));
  for (size_t i = hash;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.state == kNoState) {
      ++interned_;
      slot = {hash, add_unique(words)};
      return slot.state;
    }
    if (slot.hash == hash && std::ranges::equal((*this)[slot.state], words)) return slot.state;
  }
}

StateId StateTable::add_unique(std::span<const uint32_t> words) {
  words_.insert(words_.end(), words.begin(), words.end());
  bounds_.push_back(words_.size());
  return size() - 1;
}

void StateTable::clear() {
  words_.clear();
  bounds_.resize(1);
  slots_.assign(kFirstSlots, {});
  interned_ = 0;
}

void StateTable::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.state == kNoState) continue;
    size_t i = slot.hash;
    while (slots_[i & (slots_.size() - 1)].state != kNoState) ++i;
    slots_[i & (slots_.size() - 1)] = slot;
  }
}

}  // namespace minke::automaton
