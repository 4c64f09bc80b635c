#include <algorithm>

#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_invalid_match_regex(const Input& input, Report& report) {
  for (const gateway::RouteState& state : gateway::topology_of(input.catalog).routes) {
    const bool is_dropped =
        input.purpose == Purpose::kServe ||
        std::ranges::any_of(state.parents, [](const auto& parent) {
          return parent.gateway != nullptr && parent.gateway->implementation->only_re2;
        });
    for (const auto& [number, fault] : state.broken) {
      Problem& problem = report.add(*state.route, fault.at, fault.message);
      problem.fix = fault.fix;
      if (!is_dropped) problem.severity = Severity::kWarning;
    }
  }
}

}  // namespace

extern const Rule kInvalidMatchRegex{
    .name = "invalid-match-regex",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .fallout = Fallout::kDrop,
    .summary = "a route's regex is not valid for its Gateway",
    .help =
        R"(The CRDs do not compile regexes. Envoy Gateway, Cilium, Istio, Traefik and minke read them as RE2,
which has no look-arounds and no back-references. They drop a rule with any other, so its requests
go to whichever rule comes next.

Under other implementations this is a warning, and what depends on the regex is unknown.)",
    .check_input = check_invalid_match_regex,
};

}  // namespace minke::lint
