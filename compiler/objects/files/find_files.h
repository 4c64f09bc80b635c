#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/result.h"

namespace minke::manifest {

struct InputFile {
  std::string path;            // "-" for standard input.
  bool named = false;          // Given as an input, and not just found in a folder.
  size_t size = 0;             // 0 if unknown.
  bool leads_outside = false;  // A link out of the git repository, which must not be read.
};

// In the order of the inputs, and by name within a folder. No file is there twice, by whatever
// path.
Result<std::vector<InputFile>> find_files(std::span<const std::string> inputs,
                                          std::span<const std::string> excludes);

// The top of the git working tree that holds this path, with no links. Empty if there is none.
std::filesystem::path git_top(const std::filesystem::path& path);

// Whether `path` is `folder` or lies in it, and in no .git there. Neither may have links.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

// As in .gitignore: a glob with no slash matches a name at any depth, and `**` spans folders.
bool is_excluded(const std::string& path, std::span<const std::string> excludes);

}  // namespace minke::manifest
