#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_no_ready_endpoints(const Routing& routing, Report& report) {
  const routes::Catalog& catalog = routing.input.catalog;
  for (const BackendUse& use : routing.backends()) {
    if (use.found->problem != routes::BackendProblem::kNoReadyEndpoints) continue;
    const manifest::Service& service = *use.found->service;
    Problem& problem = report.add(use.holder(), use.ref->name,
                                  fmt::format("{} has no ready endpoints on port {}",
                                              title(service), use.found->backend.port));
    const auto slices = catalog.slices(service);
    problem.involved.assign(slices.begin(), slices.end());
    if (slices.empty())
      problem.involved = {catalog.endpoints(service.name_space, service.name.value)};
    problem.notes = {fmt::format("see {}", cite(*problem.involved.front()))};
  }
}

}  // namespace

extern const Rule kNoReadyEndpoints{
    .name = "no-ready-endpoints",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "the Service's port has no address to send requests to",
    .help =
        R"(The input holds the Service's EndpointSlices or Endpoints, and for this port they list no
address that is ready, or terminating but still serving. Its routes answer 503.

Check the Service's selector, its pods' readiness, and that the ports have the same names.)",
    .check_routing = check_no_ready_endpoints,
};

}  // namespace minke::lint
