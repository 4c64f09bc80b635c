#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_streams(const gateway::ListenerState& listener, Report& report) {
  std::map<std::string_view, const gateway::AnyRoute*> holders;
  for (const auto& [route, section] : listener.routes) {
    if (!gateway::is_stream(*route)) continue;
    for (const auto& [host, written] : served_hosts(*listener.spec, *route)) {
      const auto [holder, is_new] = holders.emplace(host, route);
      if (is_new) continue;
      Problem& problem = report.add(
          *route,
          written != nullptr ? routes::Written{written->value, written->span, "spec.hostnames"}
                             : routes::Written{"", route->name.span, "spec.parentRefs"},
          fmt::format("no connection {}{}reaches this route on the listener {}",
                      host.empty() ? "" : "for ", host.empty() ? "" : std::string(host) + " ",
                      listener.spec->name.value));
      problem.notes = {cite(*holder->second) + " comes first, and takes them all"};
      problem.involved = {holder->second};
      problem.fix = "give one of the two another hostname or listener";
    }
  }
}

void check_unreachable_stream(const Input& input, Report& report) {
  for (const gateway::GatewayState& state : gateway::topology_of(input.catalog).gateways) {
    if (state.is_assumed()) continue;  // Its routes may be on listeners that nobody knows.
    for (const gateway::ListenerState& listener : state.listeners) check_streams(listener, report);
  }
}

}  // namespace

extern const Rule kUnreachableStream{
    .name = "unreachable-stream",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "an older TLSRoute or TCPRoute has the same name or port",
    .help =
        R"(A listener relays each server name, or on TCP its whole port, to one route. The oldest wins, and
then the first by namespace and name. The others are accepted, and get no connection.)",
    .check_input = check_unreachable_stream,
};

}  // namespace minke::lint
