#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_backend_port_443(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  for (const BackendUse& use : routing.backends()) {
    const routes::Resolution& found = *use.found;
    if (found.backend.port != "443" || use.declaration->stream || found.overridden_by != nullptr ||
        !found.app_protocol.empty())
      continue;
    Problem& problem =
        report.add(use.holder(), use.port(),
                   "port 443 usually expects TLS, and minke sends backends plain HTTP");
    if (found.service != nullptr) problem.involved = {found.service};
    problem.fix = "use a plain port, or set appProtocol: http on this one";
  }
}

}  // namespace

extern const Rule kBackendPort443{
    .name = "backend-port-443",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a backend's port is 443, and minke sends it plain HTTP",
    .help =
        R"(An Ingress's backends get no TLS, and port 443 usually expects it. Use the Service's plain
port, or an HTTPRoute with a BackendTLSPolicy.
If this one is plain, say so with `appProtocol: http` on the Service's port.)",
    .check_routing = check_backend_port_443,
};

}  // namespace minke::lint
