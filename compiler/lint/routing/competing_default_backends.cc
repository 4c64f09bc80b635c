#include <tuple>
#include <utility>

#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

bool same_backend(const routes::BackendRef& a, const routes::BackendRef& b) {
  const auto key = [](const routes::BackendRef& ref) {
    return std::tie(ref.name_space, ref.name.value, ref.port.name, ref.port.number, ref.resource);
  };
  return key(a) == key(b);
}

void report_default(const routes::Declaration& loser, const routes::Declaration& winner,
                    std::string_view host, Report& report) {
  const routes::Written& name = loser.default_backend->name;
  Problem& problem = report.add(
      *loser.object, name,
      fmt::format("this default backend is not used {}",
                  host.empty() ? "for requests to any host" : "for " + std::string(host)));
  problem.involved = {winner.object};
  problem.notes = {fmt::format("{} has another, and comes first",
                               cite(*winner.object, winner.default_backend->name.span))};
  problem.fix = "keep one default backend for the host";
}

void check_competing_default_backends(const Routing& routing, Report& report) {
  // A controller with a model has an order of its own, and rules for it.
  if (routing.controller.model == routes::Controller::Model::kModelled) return;
  std::map<std::string_view, const routes::Declaration*> winners;
  for (const routes::Declaration* declaration : routing.declarations) {
    if (!declaration->default_backend || declaration->object->invalid ||
        !routing.is_understood(*declaration))
      continue;
    bool reported = false;
    for (const routes::HostRule& host : declaration->hosts) {
      if (!routing.options.host_owners.allows(host.name.value, declaration->object->name_space))
        continue;
      const routes::Declaration& winner =
          *winners.emplace(host.name.value, declaration).first->second;
      if (same_backend(*winner.default_backend, *declaration->default_backend) ||
          std::exchange(reported, true))
        continue;
      report_default(*declaration, winner, host.name.value, report);
    }
  }
}

}  // namespace

extern const Rule kCompetingDefaultBackends{
    .name = "competing-default-backends",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "two objects give one host different default backends",
    .help =
        R"(A default backend takes the requests that no path of its object's hosts matches. A host has
only one: that of the first object in order. Remove the others, or settle it with
`minke.org/priority`.)",
    .check_routing = check_competing_default_backends,
};

}  // namespace minke::lint
