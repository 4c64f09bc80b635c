// minke's own JSON, and GitLab's Code Quality report.
#include <algorithm>
#include <array>

#include "cli/render/finding_formats.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::cli {
namespace {

Json finding_json(const Finding& finding) {
  Json json = {{"rule", finding.rule},
               {"group", group_name(finding.group)},
               {"severity", severity_name(finding.severity)},
               {"message", finding.message},
               {"file", finding.source ? finding.source->name() : ""},
               {"line", std::max(finding.span.line, 1U)},
               {"column", std::max(finding.span.column, 1U)},
               {"object", text_or_null(finding.object)},
               {"field", text_or_null(finding.field)},
               {"example", text_or_null(finding.example)},
               {"notes", finding.notes},
               {"fix", text_or_null(finding.fix)},
               {"helm_template", text_or_null(finding.helm_template)}};
  for (const auto& [name, value] : finding.example_headers) json["example_headers"][name] = value;
  if (finding.environments.empty()) return json;
  json["environment"] = finding.environments[0];
  json["environments"] = finding.environments;
  return json;
}

}  // namespace

std::string findings_json(Findings findings, const UnreadList& unread) {
  Json report = {{"findings", Json::array()}, {"unread", unread.json()}};
  for (const Finding& finding : findings) report["findings"].push_back(finding_json(finding));
  return json_text(report);
}

std::string findings_gitlab(Findings found, const UnreadList& unread) {
  const std::vector<Finding> findings = with_unread(found, unread);
  constexpr std::array kSeverities = {"info", "minor", "major"};
  const std::vector<std::string> ids = unique_ids(findings);
  Json report = Json::array();
  for (const Finding& finding : findings) {
    const Json lines = {{"begin", std::max(finding.span.line, 1U)}};
    report.push_back({{"description", full_message(finding, "; ")},
                      {"check_name", finding.rule},
                      {"fingerprint", ids[report.size()]},
                      {"severity", kSeverities[static_cast<size_t>(finding.severity)]},
                      {"location", {{"path", repository_path(finding)}, {"lines", lines}}}});
  }
  return json_text(report);
}

}  // namespace minke::cli
