// Compiled objects, kept in a folder between runs: one file each, with a checksum.
//
// It only saves time. An entry that is missing or damaged is compiled again, and a folder that
// cannot be written is left alone. Its code ends up in artifacts, so the folder is used only if
// nobody but this user can write to it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace minke::codegen {

inline constexpr uint64_t kMaxCacheBytes = uint64_t{512} << 20;

// Safe to share between threads and processes. A key is a fingerprint.
class ObjectCache {
 public:
  // An empty name gives a cache that holds nothing.
  explicit ObjectCache(const std::string& folder);

  std::optional<std::string> load(const std::string& key) const;
  void store(const std::string& key, std::string_view object) const;

  // Past `max_bytes`, removes the entries that were used longest ago.
  void trim(uint64_t max_bytes = kMaxCacheBytes) const;

 private:
  std::string path_of(const std::string& key) const;

  std::string folder_;
};

}  // namespace minke::codegen
