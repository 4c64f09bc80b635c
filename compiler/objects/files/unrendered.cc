#include "compiler/objects/files/unrendered.h"

#include <algorithm>
#include <filesystem>

#include "compiler/yaml/pieces.h"
#include "compiler/yaml/tree.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongLine = 500;  // Beyond it, a line is minified JSON and no template.

// The folder of the chart, as the user would type it. Empty if the file is in no chart.
fs::path chart_folder(const fs::path& file) {
  std::error_code ignored;
  for (const fs::path& start : {file, fs::absolute(file, ignored).lexically_normal()}) {
    for (fs::path at = start.parent_path(); at.has_relative_path(); at = at.parent_path()) {
      const fs::path chart = at.has_parent_path() ? at.parent_path() : ".";
      if (at.filename() == "templates" && fs::exists(chart / "Chart.yaml", ignored)) return chart;
    }
  }
  return {};
}

// In quotes or a comment, {{ }} is at home in many a finished manifest.
bool has_bare_action(std::string_view line) {
  const size_t action = line.find("{{");
  return action != std::string_view::npos && line.find_first_of("\"'#") > action;
}

void add_patch(const Node& patch, const fs::path& folder, KustomizePatches& patches) {
  const std::string_view path = patch.is(NodeType::kString) ? patch.text : patch.string_at("path");
  if (path.empty() || path.contains('\n')) {
    if (patches.inline_patch.line == 0) patches.inline_patch = patch.span;
    return;
  }
  std::error_code ignored;
  patches.files.push_back(fs::weakly_canonical(fs::absolute(folder / path, ignored), ignored));
}

}  // namespace

bool is_chart_template(const Source& source) {
  return source.text().contains("{{") && !chart_folder(source.name()).empty();
}

bool fails_as_template(const Source& source, const std::vector<Finding>& findings) {
  if (findings.empty() || !source.text().contains("{{")) return false;
  const bool has_actions = std::ranges::any_of(split(source.text(), '\n'), has_bare_action);
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    if (finding.severity != Severity::kError) return false;
    return finding.group == Group::kSyntax
               ? has_actions
               : source.line(finding.span.line).substr(0, kLongLine).contains("{{");
  });
}

Unrendered as_helm_template(const std::shared_ptr<const Source>& source) {
  const std::string_view text = source->text();
  return {.tool = Unrendered::Tool::kHelm,
          .source = source,
          .span = Cursor({.text = text}).span(text.substr(text.find("{{"), 2)),
          .folder = chart_folder(source->name())};
}

bool is_kustomization(const std::string& path) {
  const fs::path name = fs::path(path).filename();
  return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization";
}

KustomizePatches find_patches(const Source& kustomization) {
  KustomizePatches patches;
  const auto trees = parse_documents(kustomization.text());
  if (!trees || trees->empty()) return patches;
  const fs::path folder = fs::path(kustomization.name()).parent_path();
  for (const char* key : {"patches", "patchesStrategicMerge", "patchesJson6902"}) {
    const Node* list = trees->front().root.find(key);
    if (!list) continue;
    for (const Node& patch : list->children) add_patch(patch, folder, patches);
  }
  return patches;
}

}  // namespace minke::manifest
