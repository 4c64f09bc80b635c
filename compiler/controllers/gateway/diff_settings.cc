#include "compiler/controllers/gateway/diff_settings.h"

#include "compiler/controllers/gateway/lower.h"
#include "compiler/controllers/gateway/policies.h"
#include "compiler/routes/custom_objects.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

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
    const auto add = [&](uint64_t hash, const manifest::Object& holder) {
      settings["content of the CA " + authority.short_name()] = {fmt::format("{:016x}", hash),
                                                                 cause::kCertificate, holder.id()};
    };
    if (pem != nullptr) add(hash64(pem->value.value), *map);
    if (authority.kind != manifest::Secret::kKind) continue;
    const auto* secret = catalog.secret(authority.name_space, authority.name.value);
    if (secret != nullptr && secret->authority) add(hash64(*secret->authority), *secret);
  }
}

void add_content(const routes::Catalog& catalog, const Reference& reference,
                 routes::Settings& settings) {
  routes::add_content_of(catalog, reference.kind, reference.name_space, reference.name.value,
                         settings);
}

bool guards(std::string_view policy) {
  const std::string_view kind = policy.substr(0, policy.find(' '));
  return kind.contains("Security") || kind.contains("Auth");
}

void add_policies(const std::vector<std::string>& policies, const std::string& subject,
                  const Resource& object, routes::Settings& settings) {
  for (const std::string& policy : policies) {
    settings[policy + subject] = {"attached", guards(policy) ? cause::kAccess : cause::kSetting,
                                  object.id()};
  }
}

void add_listeners_policies(const routes::Catalog& catalog, const ListenerOwner& owner,
                            routes::Settings& settings) {
  for (const ListenerSpec& listener : owner.listeners) {
    add_policies(policies_of(catalog, owner, listener.name.value),
                 fmt::format(" on {}:{}", listener.hostname.value, listener.port.value), owner,
                 settings);
  }
}

std::string edits_text(const HeaderEdits& edits) {
  std::string text;
  for (const auto& [name, edit] : edits.edits())
    text += fmt::format(" {}{}{}", name, edit.removes ? "=" : "+", join(edit.added, ","));
  return text;
}

// Those that only a request which is sent on can show.
std::string filters_text(const std::vector<Filter>& filters) {
  std::string text;
  for (const Filter& filter : filters) {
    if (const auto* headers = std::get_if<HeaderFilter>(&filter.does)) {
      text += (headers->on_response ? ", response" : ", request") + edits_text(headers->edits);
    } else if (const auto* rewrite = std::get_if<RewriteFilter>(&filter.does)) {
      text += ", as " + rewrite->hostname;
      if (rewrite->path) text += rewrite->path->value + (rewrite->path->is_prefix ? "..." : "");
    }
  }
  return text;
}

// The table answers with an error for a backend that the input lacks or minke does not know. In the
// cluster it may work, and then all that the rule does with it counts. Empty if there is none.
std::string behind_the_error(const routes::Catalog& catalog, const GatewayState& gateway,
                             const AnyRoute& route, const RouteRule& rule) {
  std::string text;
  for (const auto& [to, weight, filters] : rule.backends) {
    const auto fault = topology_of(catalog).references.check_backend(
        route, to, "", *gateway.implementation, gateway.is_assumed());
    const bool may_work =
        to.is("", manifest::Service::kKind)
            ? fault && !catalog.is_whole() && !catalog.service(to.name_space, to.name.value)
            : fault && !to.group.empty() && !gateway.implementation->is_own();
    if (!may_work || weight.value <= 0) continue;
    text += fmt::format("{}{} {}:{}{}", text.empty() ? "" : " and ", to.kind, to.short_name(),
                        to.port.value, filters_text(filters));
    if (rule.backends.size() > 1) text += fmt::format(", weight {}", weight.value);
  }
  if (text.empty()) return text;
  if (rule.request_ms) text += fmt::format(", request timeout {} ms", *rule.request_ms);
  if (rule.backend_request_ms)
    text += fmt::format(", backend timeout {} ms", *rule.backend_request_ms);
  return text + filters_text(rule.filters);
}

void add_vendors_objects(const routes::Catalog& catalog, const RouteRule& rule,
                         routes::Settings& settings) {
  const auto add_filters = [&](const std::vector<Filter>& filters) {
    for (const Filter& filter : filters) {
      if (const auto* foreign = std::get_if<ForeignFilter>(&filter.does))
        add_content(catalog, foreign->to, settings);
    }
  };
  add_filters(rule.filters);
  for (const WeightedBackend& backend : rule.backends) {
    if (!backend.to.group.empty()) add_content(catalog, backend.to, settings);
    add_filters(backend.filters);
  }
}

void add_rules_settings(const routes::Catalog& catalog, const GatewayState& gateway,
                        const AnyRoute& route, uint32_t origin, routes::TableSettings& settings) {
  for (size_t r = 0; r < route.rules.size(); ++r) {
    const RouteRule& rule = route.rules[r];
    routes::Settings own;
    add_vendors_objects(catalog, rule, own);
    if (std::string text = behind_the_error(catalog, gateway, route, rule); !text.empty())
      own["backend that is not in the input"] = {std::move(text), "backend", route.id()};
    // An action names its policies too, but a change to access control has to stand out.
    std::vector<std::string> policies = policies_of(catalog, route, rule.name);
    if (!is_stream(route)) std::erase_if(policies, std::not_fn(guards));
    add_policies(policies, "", route, own);
    if (is_stream(route)) settings.by_origin[origin].merge(own);
    for (size_t m = 0; m < rule.matches.size() && !own.empty(); ++m)
      settings.by_path[{origin, field_of(rule, r, m)}] = own;
  }
}

void add_gateway_settings(const routes::Catalog& catalog, const GatewayState& state,
                          routes::Settings& settings) {
  const Gateway& gateway = *state.gateway;
  settings["class"] = {gateway.class_name.value, cause::kClass, gateway.id()};
  if (const GatewayClass* described = state.described_class) {
    settings["controller"] = {described->controller, cause::kClass, described->id()};
    add_unread_fields(*described, "its class's ", settings);
    if (described->parameters) add_content(catalog, *described->parameters, settings);
  }
  if (gateway.parameters) add_content(catalog, *gateway.parameters, settings);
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
      add_rules_settings(catalog, *state, *route->second->route, origin, settings);
      if (!is_stream(*route->second->route)) continue;  // Its actions hold its unread fields.
    } else if (object.kind == Gateway::kKind || object.kind == ListenerSet::kKind) {
      add_listeners_policies(catalog, static_cast<const ListenerOwner&>(object), own);
    }
    add_unread_fields(object, "", own);
    if (&object == state->gateway) add_gateway_settings(catalog, *state, own);
  }
}

}  // namespace minke::gateway
