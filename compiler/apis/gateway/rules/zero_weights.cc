#include <algorithm>

#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_zero_weights(const Input& input, Report& report) {
  for (const gateway::RouteState& state : gateway::topology_of(input.catalog).routes) {
    for (size_t r = 0; r < state.route->rules.size(); ++r) {
      const auto& backends = state.route->rules[r].backends;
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
If all are 0, the rule still wins its requests, and answers them with 500.)",
    .check_input = check_zero_weights,
};

}  // namespace minke::lint
