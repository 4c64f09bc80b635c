#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_unresolved_port_name(const Routing& routing, Report& report) {
  if (routing.input.purpose == Purpose::kLint || !routing.controller.is_own()) return;
  for (const BackendUse& use : routing.backends()) {
    if (use.found->service != nullptr || use.found->overridden_by != nullptr ||
        use.ref->port.name.empty() || routing.input.catalog.is_whole()) {
      continue;
    }
    report
        .add(use.holder(), use.port(),
             fmt::format(
                 "the port {} has no number without the Service {}, so its routes answer 503",
                 quote(use.ref->port.name), quote(use.ref->name.value)))
        .fix = "add the Service to the input, write the port's number, or give --backend";
  }
}

}  // namespace

extern const Rule kUnresolvedPortName{
    .name = "unresolved-port-name",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a port has a name, and its Service is not in the input",
    .help =
        R"(Without its Service, `compile` reaches a backend by DNS name, and for that it needs the port's
number. The route keeps its place and answers 503.

Add the Service to the input, write the number, or give `--backend`. `lint` does not report
this, since the manifest itself is right.)",
    .check_routing = check_unresolved_port_name,
};

}  // namespace minke::lint
