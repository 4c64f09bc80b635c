#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_listener_conflict(const Input& input, Report& report) {
  for (const gateway::GatewayState& state : gateway::topology_of(input.catalog).gateways) {
    for (const gateway::ListenerState& listener : state.listeners) {
      if (listener.is_conflicted())
        gateway::report_fault(*listener.owner, *listener.refusal, report);
    }
  }
}

}  // namespace

extern const Rule kListenerConflict{
    .name = "listener-conflict",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "two listeners of a Gateway cannot share their port",
    .help =
        R"(Listeners of one port must have different hostnames, and must all be HTTP or all be HTTPS and TLS.
A TCP listener needs the port to itself.

Within one Gateway or ListenerSet, none of the conflicting listeners serves. Between objects the
Gateway wins, and then the oldest ListenerSet.)",
    .check_input = check_listener_conflict,
};

}  // namespace minke::lint
