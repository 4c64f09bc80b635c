#include <algorithm>

#include "compiler/lint/rule.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

const manifest::ServicePort* port_that_targets(const BackendUse& use) {
  const manifest::PortRef& wanted = use.ref->port;
  for (const manifest::ServicePort& port : use.found->service->ports) {
    if (port.target.name == wanted.name && port.target.number == wanted.number) return &port;
  }
  return nullptr;
}

std::string list_ports(const manifest::Service& service) {
  constexpr size_t kMost = 8;
  std::vector<std::string> ports;
  for (const manifest::ServicePort& port : service.ports) {
    if (ports.size() == kMost) return join(ports, ", ") + " and more";
    ports.push_back(fmt::format("{}{}{}", port.port,
                                port.protocol == "TCP" ? "" : "/" + port.protocol,
                                port.name.empty() ? "" : " (" + port.name + ")"));
  }
  return ports.empty() ? "no ports" : join(ports, ", ");
}

bool is_port_known_missing(const Routing& routing, const BackendUse& use) {
  if (use.found->problem != routes::BackendProblem::kPortMissing) return false;
  if (use.ref->port.name == "use-annotation" && !routing.is_ours(*use.declaration)) return false;
  // A port that could not be read has a finding of its own, and may be the one.
  return std::ranges::none_of(use.found->service->ports,
                              [](const auto& port) { return port.port == 0; });
}

void check_missing_port(const Routing& routing, Report& report) {
  for (const BackendUse& use : routing.backends()) {
    if (!is_port_known_missing(routing, use)) continue;
    const manifest::Service& service = *use.found->service;
    const manifest::PortRef& port = use.ref->port;
    const std::string wanted = !port.name.empty() ? " " + quote(port.name)
                               : port.number != 0 ? fmt::format(" {}", port.number)
                                                  : "";
    Problem& problem = report.add(use.holder(), use.port(),
                                  fmt::format("{} has no TCP port{}", title(service), wanted));
    problem.involved = {&service};
    problem.notes = {fmt::format("{} has {}", cite(service), list_ports(service))};
    if (const manifest::ServicePort* meant = port_that_targets(use);
        meant != nullptr && meant->protocol == "TCP") {
      problem.fix =
          fmt::format("that is a targetPort: name the Service's own port, {}", meant->port);
    }
  }
}

}  // namespace

extern const Rule kMissingPort{
    .name = "missing-port",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "the Service has no such port",
    .help =
        R"(A backend names one of its Service's TCP ports, by `port` or by `name`. It does not name the
`targetPort`, which is the pods' own. Without the port, the route answers 503.)",
    .check_routing = check_missing_port,
};

}  // namespace minke::lint
