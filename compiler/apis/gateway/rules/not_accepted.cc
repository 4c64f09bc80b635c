#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_not_accepted(const Input& input, Report& report) {
  const gateway::Topology& topology = gateway::topology_of(input.catalog);
  const auto add = [&](const manifest::Object* object, const std::optional<gateway::Fault>& fault) {
    if (fault) gateway::report_fault(*object, *fault, report);
  };
  for (const gateway::GatewayState& state : topology.gateways) {
    add(state.gateway, state.refusal);
    for (const gateway::SetState& set : state.sets) add(set.set, set.refusal);
    for (const gateway::ListenerState& listener : state.listeners) {
      if (!listener.is_conflicted()) add(listener.owner, listener.refusal);
    }
  }
  for (const gateway::SetState& set : topology.stray_sets) add(set.set, set.refusal);
  for (const gateway::PolicyState& state : topology.references.policies()) {
    if (state.refusal && state.refusal->reason == "Conflicted") add(state.policy, state.refusal);
  }
}

}  // namespace

extern const Rule kNotAccepted{
    .name = "not-accepted",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a controller would not accept a Gateway, a listener, a ListenerSet or a policy",
    .help =
        R"(The API server stores the object, and a controller then sets `Accepted` to false, or ignores it:

- a listener whose protocol it does not know;
- a ListenerSet whose Gateway is not there, or does not admit it in `allowedListeners`, which by
  default admits none;
- a BackendTLSPolicy whose target an older one has too;
- a Gateway with parameters or a type of address that it does not know.)",
    .check_input = check_not_accepted,
};

}  // namespace minke::lint
