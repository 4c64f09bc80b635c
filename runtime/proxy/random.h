#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace minke::proxy {

// `count` is from 1 to 2^32.
inline size_t random_below(size_t count) {
  thread_local std::mt19937 generator(std::random_device{}());
  return count == 1 ? 0 : (uint64_t{generator()} * count) >> 32;
}

}  // namespace minke::proxy
