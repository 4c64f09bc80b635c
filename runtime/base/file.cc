#include "runtime/base/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <tuple>

#include "runtime/base/fd.h"
#include "runtime/base/text.h"

namespace minke {
namespace {

std::unexpected<std::string> too_large(std::string_view name, size_t limit) {
  return fail("{} is larger than the limit of {} MiB for one input", name, limit >> 20);
}

// Where a chain of links ends, whether or not a file is there yet.
std::filesystem::path end_of_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;  // As in the kernel.
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

// The draft has a fixed name, so that killed writers leave one file behind and not a pile. Its lock
// makes writers take turns: a draft that is still there once its lock is free has no writer.
Fd open_draft(const std::string& path, mode_t mode) {
  for (;;) {
    Fd fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    const bool is_ours = static_cast<bool>(fd);
    if (!is_ours && errno == EEXIST) {
      fd.reset(::open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      if (!fd && errno == ENOENT) continue;
    }
    struct stat opened{}, named{};
    if (!fd || ::flock(fd.get(), LOCK_EX) != 0 || ::fstat(fd.get(), &opened) != 0) return {};
    if (::stat(path.c_str(), &named) != 0 || named.st_ino != opened.st_ino) continue;
    if (is_ours) return fd;
    if (::unlink(path.c_str()) != 0) return {};
  }
}

// As far as we may: only root gives a file away, and some file systems have no modes.
void copy_access(const struct stat& from, int fd) {
  if (::fchown(fd, from.st_uid, from.st_gid) != 0) std::ignore = ::fchown(fd, -1, from.st_gid);
  ::fchmod(fd, from.st_mode & ACCESSPERMS);
}

std::unexpected<std::string> cannot_write(std::string_view path) {
  const char* advice = errno == ENOENT                      ? "; make its folder first"
                       : errno == EACCES || errno == EROFS  ? "; its folder must be writable"
                       : errno == ENOSPC || errno == EDQUOT ? "; make room for a second copy"
                       : errno == EBUSY                     ? "; mount its folder, and not the file"
                                                            : "";
  return fail("cannot write {}: {}{}", path, errno_text(), advice);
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
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) return cannot_write(path);
  // A rename would put a plain file in the place of a device such as /dev/null.
  if (exists && !S_ISREG(old.st_mode))
    return fail("cannot write {}: it is not a regular file", path);

  const std::filesystem::path target = end_of_links(path);
  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  const std::string draft = folder / ("." + target.filename().string() + ".tmp");
  const Fd fd = open_draft(draft, mode);
  if (!fd) return cannot_write(path);
  const bool is_private = (mode & (S_IRWXG | S_IRWXO)) == 0;
  if (exists && !is_private) copy_access(old, fd.get());
  if (!write_all(fd.get(), bytes) || ::fsync(fd.get()) != 0 ||
      ::rename(draft.c_str(), target.c_str()) != 0) {
    const auto failure = cannot_write(path);
    ::unlink(draft.c_str());
    return failure;
  }
  if (const Fd parent(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)); parent) ::fsync(parent.get());
  return {};
}

}  // namespace minke
