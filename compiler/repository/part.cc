#include "compiler/repository/part.h"

#include <re2/re2.h>

#include "compiler/objects/rules.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

using Role = manifest::Unread::Role;

// Helm's errors name a template and a line: "shop/templates/web.yaml:12:8".
Place place_of_error(const Plan& plan, const std::string& error) {
  static const RE2 kPlace(R"(([^\s(]+/templates/[^\s:]+)(?::(\d+))?)");
  std::string name, line;
  if (!RE2::PartialMatch(error, kPlace, &name, &line)) return plan.declared;
  const auto found = plan.templates.find(name);
  if (found == plan.templates.end()) return plan.declared;
  return {found->second, {parse_integer<uint32_t>(line).value_or(1), 1, 0}};
}

void record_failure(Part& part, const std::string& error, const Place& place) {
  const bool lacks_values = error.contains("execution error at") || error.contains("nil pointer");
  // What was left out may hold a library's template, or the object that a patch is for.
  const bool lacks_part =
      part.plan.is_partial() &&
      (lacks_values || error.contains("no template") || error.contains("no matches for") ||
       error.contains("nothing selected") || error.contains("is empty"));
  part.give_up("the render failed", error, hash64(part.plan.key()));
  if (lacks_part) return;
  Finding finding = manifest::make_finding(
      manifest::kRenderFailed, fmt::format("cannot render {} {}: {}", part.noun, part.name, error),
      place.span);
  finding.source = place.source ? place.source : part.plan.declared.source;
  finding.quote_source = false;  // It was never parsed, and may be a Secret.
  if (part.is_guess && lacks_values) finding.severity = Severity::kWarning;
  part.failure = std::move(finding);
}

Result<std::string> run_plan(Plan& plan, Tools& tools) {
  for (const Plan& chart : plan.charts) {
    const auto& output = tools.render(chart.invocation);
    if (!output) return output;
    plan.invocation.files[chart.output_name] = *output;
  }
  return tools.render(plan.invocation);
}

}  // namespace

Part Part::child(const Object& deployer) const {
  Part part{.id = id + "\n" + deployer.id(),
            .noun = deployer.kind,
            .name = deployer.name_space + "/" + deployer.name,
            .cluster = cluster,
            .home = home,
            .repository_url = repository_url,
            .depth = depth + 1};
  part.plan.declared = deployer.place;
  part.plan.editors = plan.editors;
  part.plan.editors.push_back(deployer.place);
  return part;
}

manifest::Unread Part::as_unread(Role role, std::string reason, uint64_t hash) const {
  return {.role = role,
          .source = plan.declared.source,
          .span = plan.declared.span,
          .noun = noun,
          .name = noun + "/" + name,
          .reason = std::move(reason),
          .hash = hash};
}

manifest::Unread& Part::add_unread(Role role, std::string reason, uint64_t hash) {
  return plan.unread.emplace_back(as_unread(role, std::move(reason), hash));
}

void Part::give_up(const std::string& reason, const std::string& detail, uint64_t hash) {
  const bool was_tried = plan.invocation.tool != Tool::kNone || !plan.problem.empty();
  add_unread(was_tried ? Role::kFailure : Role::kRoutes, reason, hash).detail = detail;
  failed = true;
}

void render(Part& part, const Planning& planning) {
  Plan& plan = part.plan;
  if (part.failed) return;
  if (!plan.problem.empty()) return record_failure(part, plan.problem, plan.problem_place);
  part.reads_as_written = plan.invocation.tool == Tool::kNone;
  if (part.reads_as_written) return;
  std::string missing = Tools::missing(plan.invocation.tool);
  if (missing.empty() && !plan.charts.empty()) missing = Tools::missing(Tool::kHelm);
  if (missing.empty() && !part.patches.empty()) missing = Tools::missing(Tool::kKustomize);
  if (!missing.empty()) {
    part.reads_as_written = true;
    return part.give_up(missing, "", hash64(plan.key()));
  }
  Result<std::string> output = run_plan(plan, *planning.tools);
  for (const Value& patches : part.patches) {
    if (!output) break;
    Plan patching = plan_patches(planning, part.home, *output, patches);
    output = patching.problem.empty() ? run_plan(patching, *planning.tools)
                                      : fail("{}", patching.problem);
  }
  if (!output) return record_failure(part, output.error(), place_of_error(plan, output.error()));
  part.output = std::move(*output);
  // note_idle_templates() still needs the values.
  std::erase_if(plan.invocation.files, [](const auto& file) {
    return !file.first.starts_with("values") && !file.first.ends_with("/values.yaml");
  });
}

}  // namespace minke::repository
