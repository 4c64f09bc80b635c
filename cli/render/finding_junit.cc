#include <fmt/core.h>

#include <algorithm>

#include "cli/render/finding_formats.h"
#include "cli/render/xml.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

std::string finding_case(const Finding& finding, bool fails) {
  const std::string file = xml_text(printable(repository_path(finding)));
  const std::string place = fmt::format("{}:{}:{}", file, finding.span.line, finding.span.column);
  const std::string message = xml_text(printable(finding.message));
  const std::string details = fmt::format("{}: {}", place, xml_text(full_message(finding, "\n")));
  const std::string verdict = fails
                                  ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                                                severity_name(finding.severity), message, details)
                                  : fmt::format(R"(<skipped message="{}: {}">{}</skipped>)",
                                                severity_name(finding.severity), message, details);
  return fmt::format(
      "    <testcase classname=\"{0}\" name=\"{1} at {2}\" file=\"{0}\" line=\"{3}\">\n      {4}\n "
      "   </testcase>\n",
      file, finding.rule, place, finding.span.line, verdict);
}

}  // namespace

std::string findings_junit(Findings found, const UnreadList& unread,
                           std::optional<Severity> fail_on) {
  const std::vector<Finding> findings = with_unread(found, unread);
  std::string cases;
  size_t failures = 0;
  for (const Finding& finding : findings) {
    const bool is_found = &finding < findings.data() + found.size();
    const bool fails = is_found && fail_on && finding.severity >= *fail_on;
    failures += fails ? 1 : 0;
    cases += finding_case(finding, fails);
  }
  // Some CI systems take a report with no test for a failure.
  if (findings.empty()) cases = "    <testcase classname=\"minke lint\" name=\"no findings\"/>\n";
  return junit_document("minke lint",
                        {.tests = std::max<size_t>(findings.size(), 1),
                         .failures = failures,
                         .skipped = findings.size() - failures},
                        cases);
}

}  // namespace minke::cli
