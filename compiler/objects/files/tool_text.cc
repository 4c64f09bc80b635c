#include "compiler/objects/files/tool_text.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

constexpr std::string_view kTemplateMark = "# Source: ";

// No field of a Kubernetes object starts like one of these.
constexpr auto kRemarks = std::to_array<std::string_view>(
    {"Pulled: ",         "Digest: sha256:", "NAME: ",           "LAST DEPLOYED: ",
     "NAMESPACE: ",      "STATUS: ",        "REVISION: ",       "DESCRIPTION: ",
     "TEST SUITE: ",     "HOOKS:",          "MANIFEST:",        "Release \"",
     "WARNING: ",        "Hang tight ",     "Getting updates ", "...Successfully ",
     "Update Complete.", "Saving ",         "Downloading ",     "Deleting outdated charts"});

// Free text follows each of these, up to the next object.
constexpr auto kHeadings =
    std::to_array<std::string_view>({"NOTES:", "USER-SUPPLIED VALUES:", "COMPUTED VALUES:"});

bool starts_with_any(std::string_view line, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return line.starts_with(start); });
}

bool starts_object(std::string_view line) {
  return line.starts_with(kTemplateMark) || line.starts_with("apiVersion:") ||
         line.starts_with("kind:");
}

}  // namespace

std::string without_tool_text(std::string text) {
  if (!text.contains(kTemplateMark) && !text.starts_with("Pulled: ")) return text;
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string kept;
  bool in_free_text = false;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("---") && i + 1 < lines.size() && starts_object(lines[i + 1]))
      in_free_text = false;
    in_free_text |= starts_with_any(lines[i], kHeadings);
    if (i > 0) kept += '\n';
    if (!in_free_text && !starts_with_any(lines[i], kRemarks)) kept += lines[i];
  }
  return kept;
}

}  // namespace minke::manifest
