#include <algorithm>

#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

// A vendor's filter may answer by itself.
bool may_answer(const gateway::Filter& filter) {
  return std::holds_alternative<gateway::RedirectFilter>(filter.does) ||
         std::holds_alternative<gateway::ForeignFilter>(filter.does);
}

void check_zero_weights(const Input& input, Report& report) {
  for (const gateway::RouteState& state : gateway::topology_of(input.catalog).routes) {
    for (size_t r = 0; r < state.route->rules.size(); ++r) {
      const gateway::RouteRule& rule = state.route->rules[r];
      const auto& backends = rule.backends;
      if (backends.empty() && !state.route->invalid &&
          std::ranges::none_of(rule.filters, may_answer)) {
        report
            .add(*state.route, routes::Written{"", rule.span, fmt::format("spec.rules[{}]", r)},
                 "the rule has no backend and no redirect, so its requests get an error")
            .fix = "add backendRefs, or remove the - that makes them a rule of their own";
      }
      if (backends.empty() ||
          std::ranges::any_of(backends, [](const auto& one) { return one.weight.value != 0; }))
        continue;
      report
          .add(*state.route,
               routes::Written{"0", backends[0].weight.span,
                               fmt::format("spec.rules[{}].backendRefs[0].weight", r)},
               "the rule's weights add up to 0, so no backend gets its traffic")
          .fix = "give one backend a weight above 0, or remove the rule";
    }
  }
}

}  // namespace

extern const Rule kZeroWeights{
    .name = "zero-weights",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "the weights of a rule's backends add up to 0",
    .help =
        R"(A backend's share is its weight over the sum of the rule's weights, and a weight of 0 gets nothing.
If all are 0, the rule still wins its requests, and answers them with 500. So does a rule with no
backend and no redirect.)",
    .check_input = check_zero_weights,
};

}  // namespace minke::lint
