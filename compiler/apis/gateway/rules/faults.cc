#include "compiler/apis/gateway/rules/faults.h"

#include <algorithm>
#include <set>

namespace minke::gateway {
namespace {

// Null if the fault is not one to report.
lint::Problem* add_fault(const manifest::Object& object, const Fault& fault, lint::Report& report) {
  if (fault.at.path.empty() || !fault.is_sure) return nullptr;
  lint::Problem& problem = report.add(object, fault.at, fault.message);
  problem.fix = fault.fix;
  problem.notes = {fmt::format("a controller reports this as {}", fault.reason)};
  if (fault.involved != nullptr) problem.involved = {fault.involved};
  return &problem;
}

// It concerns each table that leads to one of the policy's Services.
void report_policy_fault(const BackendTlsPolicy& policy, const Fault& fault,
                         const routes::Catalog& catalog, lint::Report& report) {
  lint::Problem* problem = add_fault(policy, fault, report);
  if (problem == nullptr) return;
  problem->fallout = lint::Fallout::kDrop;
  for (const Reference& target : policy.targets) {
    if (const auto* service = catalog.service(policy.name_space, target.name.value))
      problem->involved.push_back(service);
  }
}

}  // namespace

void report_fault(const manifest::Object& object, const Fault& fault, lint::Report& report) {
  add_fault(object, fault, report);
}

void report_references(const lint::Input& input, bool lacking_grants, lint::Report& report) {
  const Topology& topology = topology_of(input.catalog);
  std::set<std::pair<const manifest::Object*, std::string>> seen;
  const auto add = [&](const manifest::Object& object, const Fault& fault) {
    if ((fault.reason == kRefNotPermitted) == lacking_grants &&
        seen.emplace(&object, fault.at.path).second) {
      report_fault(object, fault, report);
    }
  };
  for (const GatewayState& gateway : topology.gateways) {
    if (gateway.unresolved) add(*gateway.gateway, *gateway.unresolved);
    for (const ListenerState& listener : gateway.listeners) {
      for (const Fault& fault : listener.unresolved)
        add(fault.at.path.starts_with("spec.tls") ? *gateway.gateway : *listener.owner, fault);
    }
    for (const AnyRoute* route : gateway.routes) {
      for (const Fault& fault : backend_faults(topology, *route, gateway)) add(*route, fault);
    }
  }
  for (const PolicyState& policy : topology.references.policies()) {
    for (const Fault& fault : policy.unresolved) {
      if ((fault.reason == kRefNotPermitted) == lacking_grants)
        report_policy_fault(*policy.policy, fault, input.catalog, report);
    }
  }
}

bool is_served_by_minke(const lint::Routing& routing) {
  if (routing.options.parent == nullptr) return false;
  const Topology& topology = topology_of(routing.input.catalog);
  const auto state =
      std::ranges::find(topology.gateways, routing.options.parent, &GatewayState::gateway);
  return state != topology.gateways.end() &&
         (routing.options.is_for_minke || state->implementation->is_own());
}

std::vector<const AnyRoute*> routes_of(const lint::Routing& routing) {
  const auto& states = topology_of(routing.input.catalog).route_states;
  std::vector<const AnyRoute*> routes;
  for (const routes::Declaration* declaration : routing.declarations) {
    if (const auto found = states.find(declaration->object); found != states.end())
      routes.push_back(found->second->route);
  }
  return routes;
}

}  // namespace minke::gateway
