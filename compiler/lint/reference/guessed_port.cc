#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_guessed_port(const Routing& routing, Report& report) {
  for (const BackendUse& use : routing.backends()) {
    const routes::Resolution& found = *use.found;
    if (!found.guessed_port || found.backend.endpoints.empty() ||
        !routing.is_ours(*use.declaration))
      continue;
    const bool external = !found.service->external_name.empty();
    // Under sync, the endpoints give the number.
    if (!external && routing.input.purpose == Purpose::kLint) continue;
    const std::string why =
        external ? fmt::format("is an ExternalName, whose targetPort {} Kubernetes ignores",
                               found.port->target.number)
                 : fmt::format("is headless, and its targetPort {} has no one number in the input",
                               quote(found.port->target.name));
    Problem& problem =
        report.add(use.holder(), use.port(),
                   fmt::format("minke dials port {}: {} {}", found.backend.endpoints[0].port,
                               title(*found.service), why));
    problem.involved = {found.service};
    problem.notes = {"see " + cite(*found.service)};
    problem.fix = external ? "give the Service's port the number that the far end listens on"
                           : "write the targetPort as a number";
  }
}

}  // namespace

extern const Rule kGuessedPort{
    .name = "guessed-port",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "the port that minke dials may not be the one that was meant",
    .help =
        R"(An ExternalName Service is only a name in DNS, so minke dials its `port`, as any client in the
cluster does. ingress-nginx dials its `targetPort`. Make the two equal.

A headless Service's name leads straight to its pods, on the `targetPort`. If that is a name,
`compile` takes its number from the Service's endpoints, and without them dials `port`.)",
    .check_routing = check_guessed_port,
};

}  // namespace minke::lint
