#include "compiler/cluster/status.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/lint/suppression.h"
#include "compiler/routes/api.h"

namespace minke::cluster {
namespace {

Finding not_served(const ObjectStatus& status) {
  const manifest::Object& object = *status.object;
  return {.rule = "not-served",
          .group = Group::kReference,
          .severity = Severity::kWarning,
          .message = fmt::format("{} is not served: {}", object.id(), status.problem),
          .source = object.source,
          .span = object.name.span,
          .object = object.id(),
          .helm_template = object.helm_template};
}

// An object that is not served has a finding of its own, even if the fault is another's.
void explain_problems(const driver::Build& build, const driver::Severities& severities,
                      StatusReport& report) {
  std::unordered_set<std::string> explained, unused_invalid;
  for (const Finding& finding : build.findings) explained.insert(finding.object);
  lint::Suppressions suppressions;
  for (const ObjectStatus& status : report.objects) {
    if (status.problem.empty() || explained.contains(status.object->id())) continue;
    if (status.object->invalid) {
      unused_invalid.insert(status.object->id());
    } else if (Finding finding = not_served(status);
               severities.of(finding.rule, finding.group, finding.severity) &&
               !suppressions.covers(finding, status.object)) {
      report.findings.push_back(std::move(finding));
    }
  }
  std::ranges::copy_if(
      build.catalog->objects().findings, std::back_inserter(report.findings),
      [&](const Finding& finding) { return unused_invalid.contains(finding.object); });
}

}  // namespace

StatusReport report_status(const driver::Build& build, const driver::BuildOptions& options,
                           StatusOptions use) {
  const routes::StatusContext context{*build.catalog, build.selected,    build.closures,
                                      build.table,    options.selection, options.table,
                                      use.is_written, use.awaits_address};
  StatusReport report{.findings = build.findings};
  for (const routes::Api& api : routes::apis()) {
    if (api.report_status != nullptr) api.report_status(context, report.objects);
  }
  std::ranges::stable_sort(report.objects, {}, [](const ObjectStatus& status) {
    return std::tie(status.object->kind, status.object->name_space, status.object->name.value);
  });
  explain_problems(build, options.severities, report);
  sort_findings(report.findings);
  return report;
}

}  // namespace minke::cluster
