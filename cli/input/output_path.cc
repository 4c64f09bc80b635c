#include "cli/input/output_path.h"

#include <filesystem>

#include "runtime/artifact/artifact.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

namespace fs = std::filesystem;

Result<> check_apart(const std::string& path, std::span<const std::string> inputs,
                     std::string_view role) {
  if (path == "-") return fail("the {} goes to a file, and not to standard output", role);
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(input, path, absent))
      return fail("{} is both an input and the {}; name another file", input, role);
  }
  return {};
}

bool is_file_with_contents(const std::string& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && !fs::is_empty(path, absent);
}

}  // namespace

Result<> check_artifact_output(const std::string& path, std::span<const std::string> inputs) {
  if (const auto apart = check_apart(path, inputs, "output"); !apart) return apart;
  if (!is_file_with_contents(path) || looks_like_artifact(path)) return {};
  std::error_code ignored;
  const std::string ending = to_lower(fs::canonical(path, ignored).extension().native());
  if (ending != ".yaml" && ending != ".yml" && ending != ".json") return {};
  return fail("{} is named like a manifest, and would be overwritten; -o names the artifact", path);
}

Result<> check_baseline_output(const std::string& path, std::span<const std::string> inputs) {
  if (const auto apart = check_apart(path, inputs, "baseline"); !apart) return apart;
  // One that a merge has broken may be written anew.
  if (!is_file_with_contents(path) || read_file(path).value_or("").contains("\"findings\""))
    return {};
  return fail("{} is no baseline, and would be overwritten; name another file, or remove it", path);
}

}  // namespace minke::cli
