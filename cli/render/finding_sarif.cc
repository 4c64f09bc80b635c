// SARIF 2.1.0, with what GitHub's code scanning asks for.
#include <algorithm>

#include "cli/render/finding_formats.h"
#include "compiler/lint/catalogue.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/base/version.h"

namespace minke::cli {
namespace {

// In a message, {0} is a placeholder and [text](target) a link.
std::string sarif_text(std::string_view text) {
  const bool has_link = text.contains("](");
  std::string escaped;
  for (const char c : text) {
    if (c == '{' || c == '}') escaped += c;
    if (has_link && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string file_uri(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool plain = is_alnum(c) || std::string_view("/-._~").contains(c);
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  }
  return uri;
}

Json sarif_rule(const lint::Rule& rule) {
  const auto message = [](std::string_view text) { return Json{{"text", sarif_text(text)}}; };
  return {{"id", rule.name},
          {"shortDescription", message(rule.summary)},
          {"fullDescription", message(rule.help.substr(0, rule.help.find("\n\n")))},
          {"help", {{"text", sarif_text(rule.help)}, {"markdown", sarif_text(rule.help)}}},
          {"defaultConfiguration", {{"level", severity_name(rule.severity)}}},
          {"properties", {{"tags", Json::array({group_name(rule.group)})}}}};
}

Json sarif_location(const Finding& finding) {
  const uint32_t column = std::max(finding.span.column, 1U);
  const Json region = {{"startLine", std::max(finding.span.line, 1U)},
                       {"startColumn", column},
                       {"endColumn", column + finding.span.length}};
  const Json file = {{"uri", file_uri(repository_path(finding))}};
  Json location = {{"physicalLocation", {{"artifactLocation", file}, {"region", region}}}};
  if (!finding.object.empty())
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", finding.object}, {"kind", "resource"}});
  return location;
}

Json sarif_result(const Finding& finding, const std::string& id) {
  return {{"ruleId", finding.rule},
          {"ruleIndex", lint::find_rule(finding.rule) - lint::all_rules().data()},
          {"level", severity_name(finding.severity)},
          {"message", {{"text", sarif_text(full_message(finding, "\n"))}}},
          {"locations", Json::array({sarif_location(finding)})},
          {"partialFingerprints", {{"minke/v1", id}}}};
}

}  // namespace

std::string findings_sarif(Findings findings, const UnreadList& unread) {
  Json driver = {{"name", "minke"}, {"version", version()}};
  for (const lint::Rule& rule : lint::all_rules()) driver["rules"].push_back(sarif_rule(rule));
  Json run = {{"tool", {{"driver", driver}}},
              {"columnKind", "unicodeCodePoints"},
              {"results", Json::array()}};
  const std::vector<std::string> ids = unique_ids(findings);
  for (size_t i = 0; i < findings.size(); ++i)
    run["results"].push_back(sarif_result(findings[i], ids[i]));
  Json notifications = Json::array();
  for (const Finding& note : with_unread({}, unread)) {
    notifications.push_back({{"level", "warning"},
                             {"message", {{"text", sarif_text(full_message(note, "\n"))}}},
                             {"locations", Json::array({sarif_location(note)})}});
  }
  run["invocations"].push_back(
      {{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}});
  Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return json_text(log);
}

}  // namespace minke::cli
