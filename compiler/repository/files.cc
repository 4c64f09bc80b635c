#include "compiler/repository/files.h"

#include <algorithm>

#include "compiler/objects/files/find_files.h"
#include "compiler/objects/files/tool_text.h"
#include "compiler/repository/limits.h"
#include "compiler/yaml/encoding.h"
#include "runtime/base/file.h"

namespace minke::repository {

void Files::add_root(const fs::path& folder, bool is_download) {
  const std::scoped_lock lock(roots_mutex_);
  if (std::ranges::count(roots_, folder, &Root::folder) == 0)
    roots_.push_back({folder, is_download});
}

Files::Root Files::find_root(const fs::path& path) const {
  const std::scoped_lock lock(roots_mutex_);
  Root nearest;
  for (const Root& root : roots_) {
    if (root.folder > nearest.folder && manifest::is_inside(path, root.folder)) nearest = root;
  }
  return nearest;
}

fs::path Files::root_of(const fs::path& path) const { return find_root(path).folder; }

bool Files::is_download(const fs::path& path) const { return find_root(path).is_download; }

Result<fs::path> Files::resolve(const fs::path& folder, std::string_view reference) const {
  const fs::path root = root_of(folder);
  const fs::path written = (folder / reference).lexically_normal();
  const auto outside = [&] { return fail("{} lies outside the repository", reference); };
  if (root.empty() || !manifest::is_inside(written, root)) return outside();
  std::error_code error;
  fs::path real = fs::canonical(written, error);
  if (error) return fail("{} does not exist", reference);
  if (!manifest::is_inside(real, root)) return outside();
  if (!is_file(real) && !is_folder(real)) return fail("{} is no file or folder", reference);
  return real;
}

std::vector<fs::path> Files::list(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const fs::path name = at->path().filename();
    if (name != ".git" && name != "node_modules") entries.push_back(name);
  }
  std::ranges::sort(entries);
  return entries;
}

const Result<std::string>& Files::bytes(const fs::path& file) {
  return bytes_.get(file, [&] { return read_file(file, kMaxRenderInputBytes); });
}

Result<SourcePtr> Files::source(const fs::path& file) {
  const Result<std::string>& read = bytes(file);
  if (!read) return fail(read);
  return sources_.get(file, [&] {
    return std::make_shared<const Source>(name_of(file),
                                          manifest::without_tool_text(manifest::to_utf8(*read)));
  });
}

std::string Files::name_of(const fs::path& path) const {
  if (is_download(path)) return staged_name(path);
  return working_folder_.empty() ? path : path.lexically_relative(working_folder_);
}

std::string Files::staged_name(const fs::path& path) const {
  const Root root = find_root(path);
  const fs::path top = root.is_download ? root.folder.filename() : "repository";
  return path == root.folder ? top : top / path.lexically_relative(root.folder);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool has_yaml_name(const fs::path& path) {
  return path.extension() == ".yaml" || path.extension() == ".yml";
}

}  // namespace minke::repository
