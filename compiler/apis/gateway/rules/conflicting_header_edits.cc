#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_filters(const gateway::AnyRoute& route, const std::vector<gateway::Filter>& filters,
                   size_t rule, Report& report) {
  for (const gateway::Filter& filter : filters) {
    const auto* headers = std::get_if<gateway::HeaderFilter>(&filter.does);
    if (headers == nullptr || headers->repeated.empty()) continue;
    report
        .add(route,
             routes::Written{headers->repeated, filter.span, fmt::format("spec.rules[{}]", rule)},
             fmt::format("the filter has two actions for the header {}", quote(headers->repeated)))
        .fix = "keep one; to give the header several values, set it to them with commas between";
  }
}

void check_conflicting_header_edits(const Input& input, Report& report) {
  for (const gateway::RouteState& state : gateway::topology_of(input.catalog).routes) {
    const gateway::AnyRoute& route = *state.route;
    for (size_t r = 0; r < route.rules.size(); ++r) {
      check_filters(route, route.rules[r].filters, r, report);
      for (const auto& backend : route.rules[r].backends)
        check_filters(route, backend.filters, r, report);
    }
  }
}

}  // namespace

extern const Rule kConflictingHeaderEdits{
    .name = "conflicting-header-edits",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "a filter has two actions for one header",
    .help =
        R"(Gateway API allows one of `set`, `add` and `remove` for a header, whatever the case of its name. The
CRDs accept more, and implementations then differ: some drop the rule. minke's answers take them
in that order.)",
    .check_input = check_conflicting_header_edits,
};

}  // namespace minke::lint
