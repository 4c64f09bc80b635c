#include "cli/input/output_folder.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/base/file.h"
#include "runtime/base/hash.h"

namespace minke::cli {
namespace {

constexpr std::string_view kSealStart =
    "# minke convert replaces this file only while it is unedited: ";

std::string sealed(std::string_view text) {
  return fmt::format("{}{}{:016x}\n", text, kSealStart, hash64(text));
}

// Git may have given it other line endings.
bool is_unedited(std::string text) {
  std::erase(text, '\r');
  return text == sealed(std::string_view(text).substr(0, text.rfind(kSealStart)));
}

}  // namespace

Result<std::vector<std::string>> write_folder(
    const std::string& folder, std::span<const std::pair<std::string, std::string>> files) {
  const std::filesystem::path root = folder;
  std::error_code error;
  std::filesystem::create_directories(root, error);
  if (error) return fail("cannot make the folder {}: {}", folder, error.message());
  std::set<std::string> others;
  for (const auto& entry : std::filesystem::directory_iterator(root, error))
    others.insert(entry.path().filename());
  std::vector<std::pair<std::string, std::string>> changed;
  for (const auto& [name, text] : files) {
    const std::string path = root / name;
    const bool exists = others.erase(name) > 0;
    const bool is_file = exists && std::filesystem::is_regular_file(path, error);
    const std::string old = is_file ? read_file(path).value_or("") : "";
    if (exists && !is_unedited(old))
      return fail("{} has been edited, so nothing was written; move it, or name another folder",
                  path);
    if (old != sealed(text)) changed.emplace_back(path, sealed(text));
  }
  for (const auto& [path, text] : changed) {
    if (const auto written = replace_file(path, text); !written) return fail(written);
  }
  std::vector<std::string> stale;
  for (const std::string& name : others) {
    if (name.ends_with(".yaml") && std::filesystem::is_regular_file(root / name, error) &&
        read_file(root / name).value_or("").contains(kSealStart)) {
      stale.push_back(root / name);
    }
  }
  return stale;
}

}  // namespace minke::cli
