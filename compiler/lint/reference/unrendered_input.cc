#include <algorithm>

#include "compiler/lint/rule.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

using Tool = manifest::Unrendered::Tool;

std::string count_unrendered(const std::vector<manifest::Unrendered>& files) {
  const size_t templates = std::ranges::count(files, Tool::kHelm, &manifest::Unrendered::tool);
  std::vector<std::string> parts;
  if (templates > 0) parts.push_back(plural(templates, "Helm template"));
  if (templates < files.size())
    parts.push_back(plural(files.size() - templates, "kustomize patch file"));
  return join(parts, " and ");
}

std::vector<std::string> render_commands(const std::vector<manifest::Unrendered>& files) {
  constexpr size_t kMost = 5;
  std::vector<std::string> commands;
  for (const manifest::Unrendered& file : files) {
    std::string command =
        fmt::format("{} {}", file.tool == Tool::kHelm ? "helm template" : "kustomize build",
                    file.folder.empty() ? "CHART" : shell_word(file.folder));
    if (std::ranges::find(commands, command) == commands.end())
      commands.push_back(std::move(command));
    if (commands.size() == kMost) break;
  }
  return commands;
}

void check_unrendered_input(const Input& input, Report& report) {
  const std::vector<manifest::Unrendered>& files = input.catalog.objects().unrendered;
  if (files.empty()) return;
  const bool refused = input.purpose == Purpose::kServe;
  Problem& problem =
      report.add(files[0].source, files[0].span,
                 fmt::format("{} {}, which must be rendered first",
                             refused ? "cannot compile" : "passed over", count_unrendered(files)));
  problem.quote_source = false;  // It was never parsed, and may be a Secret.
  problem.fix =
      fmt::format("pipe the output of {} into minke, or leave the files out with --exclude",
                  join(render_commands(files), ", or "));
  if (refused) problem.severity = Severity::kError;
}

}  // namespace

extern const Rule kUnrenderedInput{
    .name = "unrendered-input",
    .group = Group::kReference,
    .severity = Severity::kNote,
    .runs_in = RunsIn::kEveryCommand,
    .fallout = Fallout::kStop,
    .summary = "Helm templates or kustomize patches were passed over",
    .help =
        R"(A template or a patch is no manifest until its tool has run. With `--no-render`, and for a template
that is in no chart, `lint` gives this one note. `compile` refuses them, even with `--skip-invalid`, since a patch may
add authentication. Pipe the result in:

    helm template ./chart | minke lint
    kustomize build overlays/prod | minke compile -o routes.minke

Or leave the files out with `--exclude`.)",
    .check_input = check_unrendered_input,
};

}  // namespace minke::lint
