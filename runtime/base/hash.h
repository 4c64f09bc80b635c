// XXH3. The artifact format depends on these values, so they never change.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace minke {

uint64_t hash64(std::string_view bytes, uint64_t seed = 0);

inline uint64_t hash_of_parts(std::initializer_list<std::string_view> parts) {
  uint64_t hash = 0;
  for (const std::string_view part : parts) hash = hash64(part, hash + 1);
  return hash;
}

// 128 bits as 32 hexadecimal digits: wide enough to stand for the bytes themselves.
std::string fingerprint(std::string_view bytes);

}  // namespace minke
