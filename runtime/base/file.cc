#include "runtime/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "runtime/base/fd.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

std::unexpected<std::string> too_large(std::string_view name, size_t limit) {
  return fail("{} is larger than the limit of {} MiB for one input", name, limit >> 20);
}

// The draft has a fixed name, so that killed writers leave one file behind and not a pile. Its lock
// makes writers take turns; one that waited starts again, as the draft was renamed under it.
Fd open_draft(const std::string& path, mode_t mode) {
  for (;;) {
    Fd fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode));
    struct stat opened{}, named{};
    if (!fd || ::flock(fd.get(), LOCK_EX) != 0 || ::fstat(fd.get(), &opened) != 0) return {};
    if (::stat(path.c_str(), &named) != 0 || named.st_ino != opened.st_ino) continue;
    if (opened.st_size == 0 && (opened.st_mode & 0777 & ~mode) == 0) return fd;
    if (::unlink(path.c_str()) != 0) return {};
  }
}

}  // namespace

Result<std::string> read_all(int fd, std::string_view name, size_t limit) {
  std::string bytes;
  if (struct stat info{}; ::fstat(fd, &info) == 0 && S_ISREG(info.st_mode)) {
    if (static_cast<size_t>(info.st_size) > limit) return too_large(name, limit);
    bytes.reserve(info.st_size);
  }
  char chunk[64 << 10];
  for (;;) {
    const ssize_t count = ::read(fd, chunk, sizeof chunk);
    if (count == 0) return bytes;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return fail("cannot read {}: {}", name, errno_text());
    if (bytes.size() + count > limit) return too_large(name, limit);
    bytes.append(chunk, count);
  }
}

Result<std::string> read_file(const std::string& path, size_t limit) {
  const Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!fd) return fail("cannot read {}: {}", path, errno_text());
  return read_all(fd.get(), path, limit);
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

Result<> replace_file(const std::string& path, std::string_view bytes, mode_t mode) {
  // A rename would put a plain file in the place of a device such as /dev/null.
  if (struct stat info{}; ::stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode)) {
    return fail("cannot write {}: it is not a regular file", path);
  }
  const std::filesystem::path target(path);
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  const std::string draft = folder / ("." + target.filename().string() + ".tmp");
  const Fd fd = open_draft(draft, mode);
  if (!fd) return fail("cannot write {}: {}", path, errno_text());
  if (!write_all(fd.get(), bytes) || ::fsync(fd.get()) != 0 ||
      ::rename(draft.c_str(), path.c_str()) != 0) {
    const auto failure = fail("cannot write {}: {}", path, errno_text());
    ::unlink(draft.c_str());
    return failure;
  }
  if (const Fd parent(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)); parent) ::fsync(parent.get());
  return {};
}

}  // namespace minke
