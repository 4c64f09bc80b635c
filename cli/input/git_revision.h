#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/base/scratch_folder.h"

namespace minke::cli {

// Some paths as a git revision has them, in a temporary folder. While this lives, the working
// directory is the same place in that copy, so that relative paths and globs mean what they did.
// The repository, its index and its working tree are only read.
class GitRevision {
 public:
  GitRevision() = default;
  ~GitRevision();

  // Gives those of the paths that the revision has, relative to the working directory.
  Result<std::vector<std::string>> enter(const std::string& revision,
                                         const std::vector<std::string>& paths);

  // Copies the rest of the revision too, for inputs that refer to other files.
  Result<> complete();

  // Goes back to the real working directory. The copy stays.
  void leave();

  // Put before an absolute path in the repository, it gives the same place in the copy.
  const std::filesystem::path& root() const { return scratch_.path(); }

 private:
  Result<std::vector<std::string>> paths_from_top(const std::vector<std::string>& paths) const;
  Result<> check_out(const std::string& tree, const std::vector<std::string>& wanted);
  Result<> copy(const std::string& names) const;
  Result<> borrow_objects(const std::string& commit);
  Result<std::string> git(std::vector<std::string> arguments, std::string_view input = "") const;

  std::filesystem::path home_, top_;
  std::string left_out_;  // The names of the files that are not yet copied.
  std::vector<std::string> variables_;
  ScratchFolder scratch_;
};

}  // namespace minke::cli
