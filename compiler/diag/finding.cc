#include "compiler/diag/finding.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace minke {

std::string_view severity_name(Severity severity) {
  constexpr std::array kNames = {"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

std::string_view group_name(Group group) {
  constexpr std::array kNames = {"syntax", "schema", "reference", "routing", "tls", "annotation"};
  return kNames[static_cast<size_t>(group)];
}

void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    const std::string_view file = finding.source ? std::string_view(finding.source->name()) : "";
    return std::tuple(file, finding.span.line, finding.span.column, std::string_view(finding.rule));
  });
}

}  // namespace minke
