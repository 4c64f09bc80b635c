#include "compiler/codegen/object_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "runtime/base/fd.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"

namespace minke::codegen {
namespace {

constexpr std::string_view kEntrySuffix = ".minke-code";
constexpr size_t kMaxEntryBytes = size_t{16} << 20;
constexpr int kEntryFlags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

// The key takes part, so that an entry under another's name is damaged too.
std::string entry_checksum(const std::string& key, std::string_view object) {
  return fingerprint(key + fingerprint(object));
}

bool make_private_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder.parent_path(), ignored);
  ::mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == ::geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

}  // namespace

ObjectCache::ObjectCache(const std::string& folder) {
  if (folder.empty()) return;
  const std::string objects = folder + "/objects";
  if (make_private_folder(objects)) folder_ = objects;
}

std::string ObjectCache::path_of(const std::string& key) const {
  return fmt::format("{}/{}{}", folder_, key, kEntrySuffix);
}

std::optional<std::string> ObjectCache::load(const std::string& key) const {
  if (folder_.empty()) return std::nullopt;
  const Fd file(::open(path_of(key).c_str(), O_RDONLY | kEntryFlags));
  if (!file) return std::nullopt;
  const auto entry = read_all(file.get(), key, kMaxEntryBytes);
  const size_t line_end = entry ? entry->find('\n') : std::string::npos;
  if (line_end == std::string::npos) return std::nullopt;
  std::string object = entry->substr(line_end + 1);
  if (entry->substr(0, line_end) != entry_checksum(key, object)) return std::nullopt;
  ::futimens(file.get(), nullptr);
  return object;
}

// No rename and no sync: the checksum tells a reader that an entry is only half there.
void ObjectCache::store(const std::string& key, std::string_view object) const {
  if (folder_.empty()) return;
  const Fd file(::open(path_of(key).c_str(), O_WRONLY | O_CREAT | O_TRUNC | kEntryFlags, 0600));
  if (file) write_all(file.get(), (entry_checksum(key, object) + '\n').append(object));
}

void ObjectCache::trim(uint64_t max_bytes) const {
  struct CachedFile {
    time_t used;
    uint64_t bytes;
    std::string path;
  };
  std::vector<CachedFile> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error); !error && file != end(file);
       file.increment(error)) {
    const std::string& path = file->path().native();
    struct stat status{};
    if (!path.ends_with(kEntrySuffix) || ::lstat(path.c_str(), &status) != 0) continue;
    entries.push_back(
        {status.st_mtime, std::max<uint64_t>(status.st_size, status.st_blksize), path});
  }
  std::ranges::sort(entries, std::greater(), &CachedFile::used);
  uint64_t total = 0;
  for (const CachedFile& entry : entries) {
    total += entry.bytes;
    if (total > max_bytes) ::unlink(entry.path.c_str());
  }
}

}  // namespace minke::codegen
