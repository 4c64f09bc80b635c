#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_unresolved_reference(const Input& input, Report& report) {
  gateway::report_references(input, /*lacking_grants=*/false, report);
  if (input.catalog.all<gateway::GatewayClass>().empty()) return;
  for (const gateway::GatewayState& state : gateway::topology_of(input.catalog).gateways) {
    if (state.is_assumed() || state.described_class != nullptr) continue;
    const manifest::Text& name = state.gateway->class_name;
    Problem& problem =
        report.add(*state.gateway, routes::Written{name.value, name.span, "spec.gatewayClassName"},
                   fmt::format("there is no GatewayClass {}", quote(name.value)));
    problem.notes = input.hints(gateway::GatewayClass::kKind, "", name.value);
    problem.fix = "name a class that is there, or add this one";
  }
}

}  // namespace

extern const Rule kUnresolvedReference{
    .name = "unresolved-reference",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a Gateway, a route or a policy names something that cannot serve it",
    .help =
        R"(The object names a GatewayClass that is not there, a kind that cannot be a backend, a certificate
or a CA, a ConfigMap with no `ca.crt`, or a kind of route that its listener's protocol cannot carry.
Or a BackendTLSPolicy names a port that its Service lacks, and so leaves the others in plain text.

A backend's share of the requests then gets 500, and a listener does not serve. Files that hold no
GatewayClass, or no ConfigMap of the namespace, are taken as partial.)",
    .check_input = check_unresolved_reference,
};

}  // namespace minke::lint
