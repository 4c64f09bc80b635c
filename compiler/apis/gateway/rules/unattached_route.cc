#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

// Another project's kind may be a parent. One that is half a Gateway is a slip.
void check_parents_kinds(const gateway::AnyRoute& route, Report& report) {
  for (size_t i = 0; i < route.parents.size() && !route.invalid; ++i) {
    const gateway::Reference& parent = route.parents[i];
    const bool has_own_group = parent.group == gateway::kGroup;
    const bool has_own_kind =
        parent.kind == gateway::Gateway::kKind || parent.kind == gateway::ListenerSet::kKind;
    if (has_own_group == has_own_kind) continue;
    report
        .add(route,
             routes::Written{parent.name.value, parent.name.span,
                             fmt::format("spec.parentRefs[{}].name", i)},
             fmt::format("a {} of the group {} takes no route", parent.kind, quote(parent.group)))
        .fix = parent.kind == "Service" ? "for a mesh's Service, write group: \"\""
                                        : "for a Gateway, leave out group and kind";
  }
}

void check_unattached_route(const Input& input, Report& report) {
  for (const gateway::RouteState& state : gateway::topology_of(input.catalog).routes) {
    const gateway::AnyRoute& route = *state.route;
    if (route.parents.empty() && !route.wants_default_gateways) {
      report
          .add(route, routes::Written{"", route.name.span, "spec.parentRefs"},
               "the route names no parent, so it gets no traffic")
          .fix = "add parentRefs: [{name: GATEWAY, namespace: NAMESPACE}]";
    }
    check_parents_kinds(route, report);
    for (const gateway::ParentState& parent : state.parents) {
      // invalid-match-regex reports a route that has no valid rule.
      if (parent.refusal && parent.refusal->reason != "UnsupportedValue")
        gateway::report_fault(route, *parent.refusal, report);
    }
  }
}

}  // namespace

extern const Rule kUnattachedRoute{
    .name = "unattached-route",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a Gateway does not take a route that names it",
    .help =
        R"(Each entry of `parentRefs` is judged alone, and needs one listener that passes three steps:

1. Its name and port are the entry's `sectionName` and `port`, where those are set.
2. Its `allowedRoutes` admits the route's kind and namespace. By default it admits only the
   Gateway's own namespace.
3. Its hostname has something in common with one of the route's. `*.example.com` takes
   `a.example.com` and `a.b.example.com`, and not `example.com`.

An entry with no `namespace` means the route's own. The API server accepts the route either way,
and it gets no traffic.)",
    .check_input = check_unattached_route,
};

}  // namespace minke::lint
