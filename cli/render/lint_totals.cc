#include "cli/render/lint_totals.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::cli {

void LintTotals::add(std::vector<Finding> more, const std::string& environment) {
  if (environment.empty()) {
    findings = std::move(more);
    return;
  }
  std::map<std::string, size_t> counts;
  for (Finding& finding : more) {
    std::string key = fmt::format("{}:{}:{} {}", finding.source ? finding.source->name() : "",
                                  finding.span.line, finding.span.column, finding.rule);
    key += fmt::format(" {}", counts[key]++);
    const auto [known, is_new] = indexes_.try_emplace(key, findings.size());
    if (is_new) findings.push_back(std::move(finding));
    findings[known->second].environments.push_back(environment);
  }
}

std::string LintTotals::summary() const {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const size_t count = std::ranges::count(findings, severity, &Finding::severity);
    if (count > 0) counts.push_back(plural(count, severity_name(severity)));
  }
  std::string text = fmt::format("{} in {}", counts.empty() ? "no findings" : join(counts, ", "),
                                 plural(routes, "route"));
  if (environments > 0) text += " of " + plural(environments, "environment");
  if (left_out > 0) text += fmt::format("; {} not selected", left_out);
  if (suppressed > 0) text += fmt::format("; {} suppressed", suppressed);
  if (in_baseline > 0) text += fmt::format("; {} in the baseline", in_baseline);
  return text + (unread.empty() ? "" : "; " + unread.summary()) + "\n";
}

}  // namespace minke::cli
