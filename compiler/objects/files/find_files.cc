#include "compiler/objects/files/find_files.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

namespace fs = std::filesystem;

using Names = std::span<const std::string_view>;

// Whether the glob's names match the first of the path's.
bool matches_start(Names glob, Names path) {
  if (glob.empty()) return true;
  if (path.empty()) return false;
  if (glob[0] == "**") {
    return matches_start(glob.subspan(1), path) || matches_start(glob, path.subspan(1));
  }
  return ::fnmatch(std::string(glob[0]).c_str(), std::string(path[0]).c_str(), 0) == 0 &&
         matches_start(glob.subspan(1), path.subspan(1));
}

std::vector<std::string_view> path_names(std::string_view path) {
  std::vector<std::string_view> names = split(path, '/');
  std::erase_if(names, [](std::string_view name) { return name.empty() || name == "."; });
  return names;
}

bool has_manifest_name(const fs::path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".yaml" || extension == ".yml" || extension == ".json" ||
         path.filename() == "Kustomization";
}

// What tools keep beside people's files. `.#name` is an editor's lock, a link to nowhere.
bool belongs_to_tool(const std::string& name) {
  return name == ".git" || name == "node_modules" || name.starts_with(".#");
}

class FileFinder {
 public:
  explicit FileFinder(std::span<const std::string> excludes) : excludes_(excludes) {}

  Result<> add_input(const std::string& path) {
    struct stat info{};
    if (path == "-") {
      add_file(path, info, true);
      return {};
    }
    if (is_excluded(path, excludes_)) return {};
    if (::stat(path.c_str(), &info) != 0) return fail("cannot read {}: {}", path, errno_text());
    if (S_ISDIR(info.st_mode)) {
      top_ = git_top(path);
      return add_folder(path, info);
    }
    add_file(path, info, true);
    return {};
  }

  std::vector<InputFile> take() { return std::move(files_); }

 private:
  using Identity = std::pair<dev_t, ino_t>;

  void add_file(const std::string& path, const struct stat& info, bool named) {
    const auto [known, is_new] = indexes_.try_emplace({info.st_dev, info.st_ino}, files_.size());
    if (is_new) files_.push_back({.path = path, .size = static_cast<size_t>(info.st_size)});
    files_[known->second].named |= named;
  }

  // Each folder is entered once, so a link back to a parent leads nowhere.
  Result<> add_folder(const fs::path& folder, const struct stat& info) {
    if (!folders_.insert({info.st_dev, info.st_ino}).second) return {};
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
      entries.push_back(folder == "." ? at->path().filename() : at->path());
    }
    if (error) return fail("cannot read {}: {}", folder.string(), error.message());
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
      if (auto added = add_entry(entry); !added) return added;
    }
    return {};
  }

  Result<> add_entry(const fs::path& path) {
    if (belongs_to_tool(path.filename()) || is_excluded(path, excludes_)) return {};
    struct stat info{};
    if (::stat(path.c_str(), &info) != 0) {
      if (!has_manifest_name(path) && (errno == ENOENT || errno == ELOOP)) return {};
      return fail("cannot read {}: {}", path.string(), errno_text());
    }
    if (!S_ISDIR(info.st_mode) && !has_manifest_name(path)) return {};
    if (leads_outside(path)) {
      files_.push_back({.path = path, .leads_outside = true});
      return {};
    }
    if (S_ISDIR(info.st_mode)) return add_folder(path, info);
    if (!S_ISREG(info.st_mode)) {
      return fail("cannot read {}: in a folder only regular files are read, not devices or pipes",
                  path.string());
    }
    add_file(path, info, false);
    return {};
  }

  // Anyone who opens a pull request can add a link.
  bool leads_outside(const fs::path& path) const {
    std::error_code ignored;
    return !top_.empty() && fs::is_symlink(path, ignored) &&
           !is_inside(fs::canonical(path, ignored), top_);
  }

  std::span<const std::string> excludes_;
  fs::path top_;
  std::vector<InputFile> files_;
  std::map<Identity, size_t> indexes_;
  std::set<Identity> folders_;
};

}  // namespace

fs::path git_top(const fs::path& path) {
  std::error_code ignored;
  for (fs::path at = fs::canonical(path, ignored); at.has_relative_path(); at = at.parent_path()) {
    if (fs::exists(at / ".git", ignored)) return at;
  }
  return {};
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const auto [in_folder, in_path] =
      std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
  return in_folder == folder.end() && std::find(in_path, path.end(), ".git") == path.end();
}

bool is_excluded(const std::string& path, std::span<const std::string> excludes) {
  if (excludes.empty()) return false;
  std::error_code ignored;
  const fs::path given(path);
  const std::string relative =
      given.is_absolute() ? given.lexically_proximate(fs::current_path(ignored)) : given;
  const std::string absolute = fs::absolute(given, ignored).lexically_normal();
  return std::ranges::any_of(excludes, [&](const std::string& glob) {
    std::vector<std::string_view> names = path_names(glob);
    if (names.empty()) return false;
    if (glob.find('/') >= glob.size() - 1) names.insert(names.begin(), "**");
    return matches_start(names, path_names(relative)) ||
           (glob.starts_with('/') && matches_start(names, path_names(absolute)));
  });
}

Result<std::vector<InputFile>> find_files(std::span<const std::string> inputs,
                                          std::span<const std::string> excludes) {
  FileFinder finder(excludes);
  for (const std::string& input : inputs) {
    if (auto added = finder.add_input(input); !added) return fail(added);
  }
  return finder.take();
}

}  // namespace minke::manifest
