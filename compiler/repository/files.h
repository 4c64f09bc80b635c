// The only way in which rendering reaches a file. Nothing outside the repository gets through.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/repository/once_per_key.h"
#include "compiler/repository/places.h"
#include "runtime/base/result.h"

namespace minke::repository {

namespace fs = std::filesystem;

// Paths are absolute and hold no links, as resolve() gives them. Safe to call from several threads.
class Files {
 public:
  // Sources are named from `working_folder`, or absolutely if that is empty.
  explicit Files(fs::path working_folder) : working_folder_(std::move(working_folder)) {}

  // A root is the top of a repository, or of a download. No reference leads out of its own.
  void add_root(const fs::path& folder, bool is_download);
  fs::path root_of(const fs::path& path) const;
  bool is_download(const fs::path& path) const;

  // What `reference` names, seen from `folder`. Fails if that is absent or outside the root.
  Result<fs::path> resolve(const fs::path& folder, std::string_view reference) const;

  // The entries of a folder by name, as they are called there, without .git.
  static std::vector<fs::path> list(const fs::path& folder);

  // The bytes for a tool, and the text for findings to quote.
  const Result<std::string>& bytes(const fs::path& file);
  Result<SourcePtr> source(const fs::path& file);

  std::string name_of(const fs::path& path) const;

  // Its place in the folder that a tool runs in. Two revisions give the same.
  std::string staged_name(const fs::path& path) const;

 private:
  struct Root {
    fs::path folder;
    bool is_download = false;
  };

  Root find_root(const fs::path& path) const;

  fs::path working_folder_;
  mutable std::mutex roots_mutex_;
  std::vector<Root> roots_;
  OncePerKey<Result<std::string>> bytes_;
  OncePerKey<SourcePtr> sources_;
};

bool is_folder(const fs::path& path);
bool is_file(const fs::path& path);
bool has_yaml_name(const fs::path& path);

}  // namespace minke::repository
