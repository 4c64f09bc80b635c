#include "compiler/controllers/gateway/settings.h"

#include "compiler/controllers/gateway/lower.h"
#include "runtime/base/hash.h"

namespace minke::gateway {
namespace {

namespace cause = routes::cause;

void add_unread_fields(const Resource& object, const std::string& prefix,
                       routes::Settings& settings) {
  for (const auto& [field, text] : object.opaque)
    settings[prefix + field] = {text.value, cause::kSetting, object.id()};
  for (const auto& [field, text] : object.not_understood)
    settings[prefix + field.value] = {text.value, cause::kSetting, object.id()};
}

void add_authorities(const routes::Catalog& catalog, std::span<const Reference> authorities,
                     routes::Settings& settings) {
  for (const Reference& authority : authorities) {
    const auto* map = catalog.find<manifest::ConfigMap>(authority.name_space, authority.name.value);
    const manifest::Entry* pem = map != nullptr ? map->find("ca.crt") : nullptr;
    if (pem == nullptr) continue;
    settings["content of the CA " + authority.short_name()] = {
        fmt::format("{:016x}", hash64(pem->value.value)), cause::kCertificate, map->id()};
  }
}

void add_gateway_settings(const routes::Catalog& catalog, const GatewayState& state,
                          routes::Settings& settings) {
  const Gateway& gateway = *state.gateway;
  settings["class"] = {gateway.class_name.value, cause::kClass, gateway.id()};
  if (const GatewayClass* described = state.described_class) {
    settings["controller"] = {described->controller, cause::kClass, described->id()};
    add_unread_fields(*described, "its class's ", settings);
  }
  for (const auto& [port, check] : gateway.client_checks) {
    if (check) add_authorities(catalog, check->authorities, settings);
  }
}

void add_policy_settings(const routes::Catalog& catalog, const AnyRoute& route,
                         routes::Settings& settings) {
  const References& references = topology_of(catalog).references;
  if (references.policies().empty()) return;
  for_each_backend(route, [&](const Reference& backend, const std::string& /*field*/) {
    const PolicyState* state = references.policy_for(backend);
    if (state == nullptr) return;
    add_unread_fields(*state->policy, fmt::format("TLS to {}, ", backend.short_name()), settings);
    add_authorities(catalog, state->policy->authorities, settings);
  });
}

}  // namespace

void add_settings(const routes::Catalog& catalog, const routes::TablePlan& plan,
                  const Table& /*table*/, routes::TableSettings& settings) {
  const Topology& topology = topology_of(catalog);
  const GatewayState* state = find_gateway(topology, plan.parent);
  for (size_t origin = 0; origin < plan.declarations.size() && state != nullptr; ++origin) {
    const auto& object = static_cast<const Resource&>(*plan.declarations[origin]->object);
    routes::Settings& own = settings.by_origin[origin];
    if (const auto route = topology.route_states.find(&object);
        route != topology.route_states.end()) {
      add_policy_settings(catalog, *route->second->route, own);
      if (!is_stream(*route->second->route)) continue;  // Its actions hold its unread fields.
    }
    add_unread_fields(object, "", own);
    if (&object == state->gateway) add_gateway_settings(catalog, *state, own);
  }
}

}  // namespace minke::gateway
