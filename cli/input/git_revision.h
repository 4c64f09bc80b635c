#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/base/result.h"

namespace minke::cli {

// Some paths as a git revision has them, in a temporary folder. While this lives, the working
// directory is the same place in that copy, so that relative paths and globs mean what they did.
// The repository, its index and its working tree are only read.
class GitRevision {
 public:
  GitRevision() = default;
  GitRevision(const GitRevision&) = delete;
  GitRevision& operator=(const GitRevision&) = delete;
  ~GitRevision();

  // Gives those of the paths that the revision has, relative to the working directory.
  Result<std::vector<std::string>> enter(const std::string& revision,
                                         const std::vector<std::string>& paths);

 private:
  Result<> check_out(const std::string& tree, const std::vector<std::string>& wanted) const;
  Result<std::string> git(std::vector<std::string> arguments, std::string_view input = "") const;

  std::filesystem::path home_, top_, scratch_;
};

}  // namespace minke::cli
