#include "compiler/controllers/gateway/settings_beyond.h"

#include <algorithm>
#include <array>

#include "compiler/apis/gateway/topology.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

constexpr std::string_view kListenerCause = "listener";

std::string listed(const std::set<std::string>& words) {
  return join(std::vector(words.begin(), words.end()), ", ");
}

std::string admitted_text(const Admission& admission) {
  using From = Admission::From;
  if (admission.from == From::kNone) return "no namespace";
  if (admission.from == From::kSame) return "its own namespace";
  std::set<std::string> tests;
  for (const auto& [key, negated, values] : admission.selector) {
    if (admission.from != From::kSelector) break;
    tests.insert(fmt::format("{}{}{}{}", negated ? "not " : "", key, values ? "=" : "",
                             values ? listed({values->begin(), values->end()}) : ""));
  }
  return tests.empty() ? "all namespaces" : "namespaces with " + listed(tests);
}

std::string listener_text(const ListenerSpec& listener) {
  std::set<std::string> kinds;
  for (const Reference& kind : listener.kinds) kinds.insert(kind.kind + "s");
  return fmt::format("{}{} {}:{}, for {} of {}", listener.protocol.value,
                     listener.passthrough ? " passthrough" : "", listener.hostname.value,
                     listener.port.value, kinds.empty() ? "routes" : listed(kinds),
                     admitted_text(listener.namespaces));
}

// Tools write these on a Namespace, and listeners do not select by them.
bool is_tools_label(std::string_view key) {
  const std::string_view domain = key.substr(0, key.find('/'));
  return key == "istio-injection" ||
         std::ranges::any_of(
             std::array{"kubernetes.io", "fluxcd.io", "argoproj.io", "helm.sh", "cattle.io"},
             [&](const char* end) { return domain.ends_with(end); });
}

// What the routes of one input use.
struct RouteUses {
  explicit RouteUses(const routes::Catalog& catalog) {
    for (const RouteState& state : topology_of(catalog).routes) {
      const AnyRoute& route = *state.route;
      namespaces.emplace(route.name_space, route.kind);
      for (const Reference& parent : route.parents) parents.insert(parent.short_name());
      for_each_backend(route, [&](const Reference& backend, const std::string& /*field*/) {
        services.insert(backend.short_name());
      });
    }
  }

  std::set<std::pair<std::string_view, std::string_view>> namespaces;  // Each with a kind.
  std::set<std::string> parents, services;
};

// By route, how it names the Gateways that are assumed. Routes that `other` lacks go by their host.
std::map<std::string, std::set<std::string>> assumed_parents(const routes::Catalog& catalog,
                                                             const routes::Catalog& other,
                                                             const routes::Selection& selection) {
  std::map<std::string, std::set<std::string>> found;
  for (const RouteState& state : topology_of(catalog).routes) {
    const AnyRoute& route = *state.route;
    for (const auto& [parent, gateway, refusal] : state.parents) {
      if (gateway == nullptr || !gateway->is_assumed() || !gateway->is_chosen_by(selection) ||
          !selection.admits(route)) {
        continue;
      }
      std::string text = parent->kind + " " + parent->short_name();
      if (!parent->section.value.empty()) text += " listener " + parent->section.value;
      if (parent->port.value != 0) text += fmt::format(" port {}", parent->port.value);
      if (other.find(route.kind, route.name_space, route.name.value) != nullptr) {
        found[route.id()].insert(text);
        continue;
      }
      for (const Text& host : route.hostnames) found["the routes of " + host.value].insert(text);
      if (route.hostnames.empty()) found["the routes of any host"].insert(text);
    }
  }
  return found;
}

class SettingsBeyond {
 public:
  SettingsBeyond(const routes::Catalog& own, const routes::Catalog& other,
                 const routes::Selection& selection, routes::Settings& settings)
      : own_(own), other_(other), selection_(selection), settings_(settings) {}

  void run() {
    for (const GatewayState& state : topology_of(own_).gateways) {
      if (state.is_chosen_by(selection_)) add_gateway(state);
    }
    if (!is_partial_) return;
    add_parents();
    if (selection_.names_class() || !selection_.parent.empty()) return;
    add_namespaces();
    add_classes();
    for (const RouteState& state : topology_of(own_).routes) {
      const auto is_absent = [](const ParentState& parent) { return parent.gateway == nullptr; };
      if (std::ranges::any_of(state.parents, is_absent) ||
          (state.parents.empty() && state.route->wants_default_gateways))
        add_unplaced(*state.route, "whose Gateway the input lacks");
    }
    for (const auto* grant : own_.all<ReferenceGrant>()) add_grant(*grant);
    for (const auto* policy : own_.all<BackendTlsPolicy>()) add_policy(*policy);
  }

 private:
  template <typename T>
  const T* twin_of(const T& object) const {
    if (object.type->is_namespaced() && !selection_.admits(object)) return nullptr;
    return other_.find<T>(object.name_space, object.name.value);
  }

  void add_gateway(const GatewayState& state) {
    for (const SetState& set : state.sets) add_listeners_of(*set.set, twin_of(*set.set));
    const Gateway& gateway = *state.gateway;
    const Gateway* twin = state.is_assumed() ? nullptr : twin_of(gateway);
    add_listeners_of(gateway, twin);
    if (state.is_assumed() && is_partial_) add_hidden_by_guess(state);
    if (twin == nullptr || !is_partial_) return;
    settings_["ListenerSets of " + state.short_name()] = {admitted_text(gateway.listener_sets),
                                                          kListenerCause, gateway.id()};
    if (const auto& shown = gateway.backend_certificate) {
      settings_["certificate for the backends of " + state.short_name()] = {
          shown->short_name(), "backend-tls", gateway.id()};
    }
  }

  // No table has what the route does, so any change to it counts.
  void add_unplaced(const AnyRoute& route, std::string_view why) {
    if (!selection_.admits(route)) return;
    settings_[fmt::format("content of {}, {}", route.id(), why)] = {
        fmt::format("{:016x}", route.content_hash), routes::cause::kSetting, route.id()};
  }

  // The ports of an assumed Gateway are guesses. By them, a stream may hide a route that it never
  // meets.
  void add_hidden_by_guess(const GatewayState& state) {
    constexpr std::string_view kWhy = "which may be on a port of its own";
    for (const ListenerState& listener : state.listeners) {
      if (listener.routes.empty() || !is_stream(*listener.routes[0].route)) continue;
      for (const Attachment& later : std::span(listener.routes).subspan(1))
        add_unplaced(*later.route, kWhy);
      for (const ListenerState& other : state.listeners) {
        if (other.transport == listener.transport ||
            other.spec->port.value != listener.spec->port.value)
          continue;
        for (const Attachment& one : other.routes) {
          if (!served_hosts(*listener.spec, *one.route).empty()) add_unplaced(*one.route, kWhy);
        }
      }
    }
  }

  // Those that a Gateway of the input uses are among its settings.
  void add_classes() {
    for (const auto* described : own_.all<GatewayClass>()) {
      const auto is_used = [&](const routes::Catalog& catalog) {
        return std::ranges::any_of(catalog.all<Gateway>(), [&](const auto* gateway) {
          return gateway->class_name.value == described->name.value;
        });
      };
      if (twin_of(*described) == nullptr || is_used(own_) || is_used(other_)) continue;
      std::string text = described->controller;
      for (const Opaque& field : described->opaque) text += " with " + field.text.value;
      settings_["class " + described->name.value] = {text, routes::cause::kClass, described->id()};
    }
  }

  // A table shows all of a listener only if it has all of its routes.
  void add_listeners_of(const ListenerOwner& owner, const ListenerOwner* twin) {
    if (twin == nullptr) return;
    const auto is_open = [](const ListenerSpec& listener) {
      return listener.namespaces.from != Admission::From::kSame;
    };
    const std::string name = owner.name_space + "/" + owner.name.value;
    const bool has_other_routes =
        is_partial_ && (std::ranges::any_of(owner.listeners, is_open) ||
                        std::ranges::any_of(twin->listeners, is_open) ||
                        (!ours_.parents.contains(name) && !theirs_.parents.contains(name)));
    for (const ListenerSpec& listener : owner.listeners) {
      const std::string& protocol = listener.protocol.value;
      const bool is_in_table =
          protocol.starts_with("HTTP") || protocol == "TLS" || protocol == "TCP";
      if (is_in_table && !has_other_routes) continue;
      settings_[fmt::format("listener {} of {}", listener.name.value, name)] = {
          listener_text(listener), kListenerCause, owner.id()};
    }
  }

  void add_parents() {
    const auto theirs = assumed_parents(other_, own_, selection_);
    for (const auto& [subject, parents] : assumed_parents(own_, other_, selection_)) {
      if (theirs.contains(subject))
        settings_["parents of " + subject] = {listed(parents), kListenerCause};
    }
  }

  // The labels that a listener of the input selects by, and any that an assumed one may.
  void add_namespaces() {
    std::set<std::string_view> selected, with_assumed;
    for (const routes::Catalog* catalog : {&own_, &other_}) {
      for (const GatewayState& state : topology_of(*catalog).gateways) {
        for (const ListenerState& listener : state.listeners) {
          for (const auto& test : listener.spec->namespaces.selector) selected.insert(test.key);
        }
        for (const AnyRoute* route : state.routes) {
          if (state.is_assumed()) with_assumed.insert(route->name_space);
        }
      }
    }
    for (const auto* described : own_.all<Namespace>()) {
      const std::string& name = described->name.value;
      if (twin_of(*described) == nullptr) continue;
      for (const auto& [key, value] : described->labels) {
        if (selected.contains(key.value) ||
            (with_assumed.contains(name) && !is_tools_label(key.value))) {
          settings_[fmt::format("label {} of the namespace {}", key.value, name)] = {
              value.value, kListenerCause, described->id()};
        }
      }
    }
  }

  bool holds_referrers(const Reference& from) const {
    const auto holds_owner = [&](const routes::Catalog& catalog) {
      return std::ranges::any_of(catalog.objects().store.of_kind(from.kind), [&](const auto& one) {
        return one->name_space == from.name_space;
      });
    };
    if (is_listener_owner(from)) return holds_owner(own_) || holds_owner(other_);
    return ours_.namespaces.contains({from.name_space, from.kind}) ||
           theirs_.namespaces.contains({from.name_space, from.kind});
  }

  // Grants add up, so their names do not count.
  void add_grant(const ReferenceGrant& grant) {
    if (grant.invalid || !selection_.admits(grant)) return;
    for (const Reference& from : grant.from) {
      if (holds_referrers(from)) continue;
      for (const Reference& to : grant.to) {
        settings_[fmt::format("use of {} {}/{} by {}s of {}", to.kind, grant.name_space,
                              to.name.value.empty() ? "*" : to.name.value, from.kind,
                              from.name_space)] = {"granted", routes::cause::kSetting, grant.id()};
      }
    }
  }

  // Only the Service says which port a section is.
  void add_policy(const BackendTlsPolicy& policy) {
    if (policy.invalid || !selection_.admits(policy)) return;
    for (const Reference& target : policy.targets) {
      const std::string name = target.short_name(), &section = target.section.value;
      const bool is_routed = ours_.services.contains(name) || theirs_.services.contains(name);
      const bool is_described = own_.service(target.name_space, target.name.value) != nullptr;
      if (is_routed && (section.empty() || is_described)) continue;
      const BackendTls tls{.server_name = policy.hostname,
                           .alternative_names = policy.alternative_names,
                           .authorities = reference_ids(policy.authorities)};
      settings_[fmt::format("TLS to {}{}{}", name, section.empty() ? "" : ":", section)] = {
          describe(tls), "backend-tls", policy.id()};
    }
  }

  const routes::Catalog &own_, &other_;
  const routes::Selection& selection_;
  routes::Settings& settings_;
  const bool is_partial_ = !own_.is_whole() && !other_.is_whole();
  const RouteUses ours_{own_}, theirs_{other_};
};

}  // namespace

void add_settings_beyond(const routes::Catalog& own, const routes::Catalog& other,
                         const routes::Selection& selection, routes::Settings& settings) {
  SettingsBeyond(own, other, selection, settings).run();
}

}  // namespace minke::gateway
