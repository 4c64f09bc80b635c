// XXH3. The artifact format depends on these values, so they never change.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace minke {

uint64_t hash64(std::string_view bytes, uint64_t seed = 0);

// 128 bits as 32 hexadecimal digits: wide enough to stand for the bytes themselves.
std::string fingerprint(std::string_view bytes);

}  // namespace minke
