#pragma once

#include <filesystem>

#include "runtime/base/fd.h"
#include "runtime/base/result.h"

namespace minke {

// An empty private folder under TMPDIR, which goes with its owner. If the process is killed, the
// next one takes the folder over, so that they do not pile up.
class ScratchFolder {
 public:
  ScratchFolder() = default;
  ~ScratchFolder();

  // In `parent`, if that is given.
  Result<> create(const std::filesystem::path& parent = {});

  // Absolute, and with no links. Empty until it is created.
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Fd lock_;
};

}  // namespace minke
