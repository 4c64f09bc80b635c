#include "runtime/base/scratch_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

#include "runtime/base/text.h"

namespace minke {
namespace {

namespace fs = std::filesystem;

// Invalid if the folder is in use, or is not private to this user.
Fd lock_folder(const fs::path& path) {
  Fd fd(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat opened{}, named{};
  const bool is_ours = fd && ::flock(fd.get(), LOCK_EX | LOCK_NB) == 0 &&
                       ::fstat(fd.get(), &opened) == 0 && ::lstat(path.c_str(), &named) == 0 &&
                       opened.st_ino == named.st_ino && opened.st_uid == ::geteuid() &&
                       (opened.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  return is_ours ? std::move(fd) : Fd();
}

bool empty_folder(const fs::path& path) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error))
    fs::remove_all(entry, error);
  return fs::is_empty(path, error);
}

}  // namespace

ScratchFolder::~ScratchFolder() {
  if (std::error_code ignored; lock_) fs::remove_all(path_, ignored);
}

Result<> ScratchFolder::create(const fs::path& parent) {
  constexpr int kMostFolders = 1000;
  std::error_code error;
  const fs::path place =
      fs::canonical(parent.empty() ? fs::temp_directory_path(error) : parent, error);
  for (int i = 0; !error && i < kMostFolders; ++i) {
    const fs::path path = place / fmt::format("minke-{}-{}", ::geteuid(), i);
    if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
      error.assign(errno, std::generic_category());
    } else if (Fd lock = lock_folder(path); lock && empty_folder(path)) {
      path_ = path;
      lock_ = std::move(lock);
      return {};
    }
  }
  return fail("cannot make a temporary folder: {}; set TMPDIR to another place",
              error ? error.message() : "none stays private");
}

}  // namespace minke
