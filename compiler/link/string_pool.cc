#include "compiler/link/string_pool.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "runtime/base/hash.h"

namespace minke::link {

format::Str StringPool::intern(std::string_view text) {
  // The seed keeps anyone from writing paths that collide. It does not reach the file.
  static const uint64_t kSeed = std::random_device()();
  if (2 * count_ >= slots_.size()) grow();
  const auto hash = static_cast<uint32_t>(hash64(text, kSeed));
  for (size_t probe = hash;; ++probe) {
    Slot& slot = slots_[probe & (slots_.size() - 1)];
    if (slot.offset == format::kAbsent) {
      slot = {hash, static_cast<uint32_t>(bytes_.size())};
      ++count_;
      const auto length = static_cast<uint32_t>(text.size());
      bytes_.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
    } else if (slot.hash != hash || text_at(slot.offset) != text) {
      continue;
    }
    return static_cast<format::Str>(slot.offset);
  }
}

std::string_view StringPool::text_at(uint32_t offset) const {
  uint32_t length = 0;
  std::memcpy(&length, &bytes_[offset], sizeof length);
  return std::string_view(bytes_).substr(offset + sizeof length, length);
}

void StringPool::grow() {
  const size_t size = std::max<size_t>(4 * slots_.size(), 256);
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(size))) {
    if (slot.offset == format::kAbsent) continue;
    size_t probe = slot.hash;
    while (slots_[probe & (size - 1)].offset != format::kAbsent) ++probe;
    slots_[probe & (size - 1)] = slot;
  }
}

}  // namespace minke::link
