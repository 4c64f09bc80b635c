#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstdint>

namespace minke::automaton {

using ByteSet = std::bitset<256>;

// Calls visit(byte) for each member, in ascending order.
template <typename Visit>
void for_each_byte(const ByteSet& bytes, Visit visit) {
  int base = 0;
  for (uint64_t word : std::bit_cast<std::array<uint64_t, 4>>(bytes)) {
    for (; word != 0; word &= word - 1) visit(base + std::countr_zero(word));
    base += 64;
  }
}

}  // namespace minke::automaton
