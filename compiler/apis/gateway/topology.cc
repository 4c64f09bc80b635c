#include "compiler/apis/gateway/topology.h"

#include <algorithm>

#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/regex_text.h"
#include "runtime/base/text.h"
#include "runtime/model/regex.h"

namespace minke::gateway {
namespace {

using lint::quote;
using lint::title;
using Listeners = std::vector<ListenerState*>;

template <typename T, typename Base>
void add_all(const routes::Catalog& catalog, std::vector<const Base*>& objects) {
  std::ranges::copy(catalog.all<T>(), std::back_inserter(objects));
}

template <typename Base, typename... Kinds>
std::vector<const Base*> oldest_first(const routes::Catalog& catalog) {
  std::vector<const Base*> objects;
  (add_all<Kinds>(catalog, objects), ...);
  std::ranges::stable_sort(objects, [](auto* one, auto* other) { return is_older(*one, *other); });
  return objects;
}

std::optional<Fault> refusal_of(const Gateway& gateway, const Implementation& implementation) {
  for (size_t i = 0; i < gateway.addresses.size(); ++i) {
    const Text& type = gateway.addresses[i].type;
    if (!type.value.contains('/')) continue;
    return Fault{.reason = "UnsupportedAddress",
                 .message = fmt::format("addresses of the type {} are not supported", type.value),
                 .at = routes::written_as(type, fmt::format("spec.addresses[{}].type", i)),
                 .fix = "use the type IPAddress or Hostname",
                 .is_sure = implementation.is_own()};
  }
  const std::optional<Reference>& parameters = gateway.parameters;
  if (!parameters || is_vendors_kind(*parameters, implementation) ||
      (parameters->is("", manifest::ConfigMap::kKind) && !implementation.is_own())) {
    return std::nullopt;
  }
  return Fault{.reason = "InvalidParameters",
               .message = fmt::format("a {} cannot hold its parameters", parameters->kind),
               .at = routes::written_as(parameters->name, "spec.infrastructure.parametersRef.name"),
               .fix = "remove parametersRef",
               .is_sure = implementation.is_own()};
}

std::map<size_t, Fault> broken_rules(const AnyRoute& route) {
  std::map<size_t, Fault> broken;
  for (size_t r = 0; r < route.rules.size(); ++r) {
    for (size_t m = 0; m < route.rules[r].matches.size(); ++m) {
      const Match& match = route.rules[r].matches[m];
      const auto check = [&](const std::string& text, Span span) {
        if (!routes::has_regex_syntax(text)) return;
        if (const auto regex = Regex::compile(text); !regex) {
          broken[r] = {"UnsupportedValue",
                       fmt::format("{} is not a valid regex: {:.120}", quote(text), regex.error()),
                       {text, span, fmt::format("spec.rules[{}].matches[{}]", r, m)},
                       "write it in RE2's syntax, which has no look-arounds or back-references"};
        }
      };
      for (const std::string* text : {&match.path.value, &match.grpc_service, &match.grpc_method}) {
        if (match.type == Match::Type::kRegex) check(*text, match.path.span);
      }
      for (const auto* values : {&match.headers, &match.query}) {
        for (const ValueMatch& one : *values) {
          if (one.is_regex) check(one.value.value, one.value.span);
        }
      }
    }
  }
  return broken;
}

// "http (HTTP, port 80), shop (HTTPS, port 443, shop.example.com)"
std::string list_listeners(const Listeners& listeners) {
  constexpr size_t kMost = 6;
  std::vector<std::string> words;
  for (const ListenerState* listener : listeners) {
    if (words.size() == kMost) return join(words, ", ") + " and more";
    const ListenerSpec& spec = *listener->spec;
    words.push_back(fmt::format("{} ({}, port {}{}{})", spec.name.value, spec.protocol.value,
                                spec.port.value, spec.hostname.value.empty() ? "" : ", ",
                                spec.hostname.value));
  }
  return join(words, ", ");
}

// If none passes, all stay, so that a message can list them.
bool keep_if_any(Listeners& listeners, auto passes) {
  if (std::ranges::none_of(listeners, passes)) return false;
  std::erase_if(listeners, std::not_fn(passes));
  return true;
}

// Leaves those that the reference names by its sectionName and its port.
std::optional<Fault> keep_named(const Reference& parent, const manifest::Object& owner,
                                const std::string& field, Listeners& listeners) {
  const auto choices = [&] { return "name one of its listeners: " + list_listeners(listeners); };
  if (!parent.section.value.empty() && !keep_if_any(listeners, [&](auto* one) {
        return one->spec->name.value == parent.section.value;
      })) {
    return Fault{"NoMatchingParent",
                 fmt::format("{} has no listener {}", title(owner), quote(parent.section.value)),
                 routes::written_as(parent.section, field + ".sectionName"), choices(), &owner};
  }
  if (parent.port.value != 0 && !keep_if_any(listeners, [&](auto* one) {
        return one->spec->port.value == parent.port.value;
      })) {
    return Fault{"NoMatchingParent",
                 fmt::format("{} has no such listener on port {}", title(owner), parent.port.value),
                 {"", parent.port.span, field + ".port"},
                 choices(),
                 &owner};
  }
  return std::nullopt;
}

// The hosts that routes of one kind serve on a listener.
class HostHolders {
 public:
  void add(std::string_view host, const AnyRoute& route) {
    (host.empty() || host.starts_with('*') ? wide_ : named_).emplace(host, &route);
  }

  // Null if no route has a host in common with this one.
  const AnyRoute* holder_of(std::string_view host) const {
    if (const auto found = named_.find(host); found != named_.end()) return found->second;
    for (const auto* hosts : {&wide_, &named_}) {
      for (const auto& [other, route] : *hosts) {
        if (hosts_overlap(host, other)) return route;
      }
      if (!host.empty() && !host.starts_with('*')) break;
    }
    return nullptr;
  }

 private:
  std::map<std::string_view, const AnyRoute*> named_, wide_;
};

class TopologyBuilder {
 public:
  TopologyBuilder(const routes::Catalog& catalog, Topology& topology)
      : catalog_(catalog), topology_(topology) {}

  void run() {
    for (const auto* gateway : catalog_.all<Gateway>()) add_gateway(*gateway);
    for (const auto* set : oldest_first<ListenerSet, ListenerSet>(catalog_)) add_set(*set);
    for (GatewayState& state : topology_.gateways) {
      for (ListenerState& listener : state.listeners)
        listeners_[listener.owner].push_back(&listener);
    }
    for (const auto* route :
         oldest_first<AnyRoute, HttpRoute, GrpcRoute, TlsRoute, TcpRoute>(catalog_)) {
      add_route(*route);
    }
  }

 private:
  using Name = std::tuple<std::string_view, std::string_view, std::string_view>;

  static Name name_of(const Reference& parent) {
    return {parent.kind, parent.name_space, parent.name.value};
  }
  static Name name_of(const manifest::Object& object) {
    return {object.kind, object.name_space, object.name.value};
  }

  void add_gateway(const Gateway& gateway) {
    const auto* described = catalog_.find<GatewayClass>("", gateway.class_name.value);
    GatewayState& state = topology_.gateways.emplace_back(GatewayState{
        .gateway = &gateway,
        .described_class = described,
        .implementation = &implementation_for(described != nullptr ? described->controller : "",
                                              gateway.class_name.value)});
    state.refusal = refusal_of(gateway, *state.implementation);
    if (described != nullptr && described->parameters && state.implementation->is_own()) {
      state.refusal = {"InvalidParameters", "its class has parameters, and minke takes none",
                       routes::written_as(gateway.class_name, "spec.gatewayClassName"),
                       "remove the GatewayClass's parametersRef", described};
    }
    if (gateway.backend_certificate) {
      state.unresolved = topology_.references.check_certificate(
          gateway, *gateway.backend_certificate, "spec.tls.backend.clientCertificateRef");
      if (state.unresolved && state.unresolved->reason != kRefNotPermitted)
        state.unresolved->reason = "InvalidClientCertificateRef";
    }
    add_listeners(gateway, topology_.references, state);
    parents_[name_of(gateway)] = &state;
  }

  // The input says enough to show that the parent is not there, if it is a whole cluster or has
  // the one that was more likely meant.
  std::optional<Fault> absence_of(const Reference& parent, const std::string& field) const {
    Fault fault{"NoMatchingParent",
                fmt::format("there is no {} {} in the namespace {}", parent.kind,
                            quote(parent.name.value), parent.name_space),
                routes::written_as(parent.name, field + ".name"), "name one that is there"};
    std::vector<std::string_view> neighbours;
    for (const auto& other : catalog_.objects().store.of_kind(parent.kind)) {
      if (other->name_space == parent.name_space) neighbours.push_back(other->name.value);
      if (other->name.value != parent.name.value) continue;
      fault.fix = fmt::format("write namespace: {}, for {}", other->name_space, lint::cite(*other));
      fault.involved = other.get();
    }
    if (const auto meant = closest(parent.name.value, neighbours); meant && !fault.involved)
      fault.fix = fmt::format("write name: {}", *meant);
    const bool is_listed = catalog_.objects().from_cluster ||
                           (catalog_.is_whole() && !catalog_.all<GatewayClass>().empty());
    if (!is_listed && neighbours.empty() && fault.involved == nullptr) return std::nullopt;
    return fault;
  }

  GatewayState& assume(const Reference& parent, const Resource& user) {
    Gateway& gateway = topology_.assumed.emplace_back();
    gateway.type = manifest::find_current_version(Gateway::kKind).kind;
    gateway.kind = Gateway::kKind;
    gateway.name_space = parent.name_space;
    gateway.name = parent.name;
    gateway.source = user.source;
    gateway.listener_sets.from = Admission::From::kAll;
    GatewayState& state = topology_.gateways.emplace_back(GatewayState{
        .gateway = &gateway, .assumed_for = &user, .implementation = &implementations().back()});
    return *(parents_[name_of(parent)] = &state);
  }

  ParentState find_parent(const Reference& parent, const Resource& user, const std::string& field) {
    if (const auto found = parents_.find(name_of(parent)); found != parents_.end())
      return {&parent, found->second};
    if (auto absent = absence_of(parent, field)) return {&parent, nullptr, std::move(absent)};
    return {&parent, &assume(parent, user)};
  }

  void add_set(const ListenerSet& set) {
    ParentState parent = find_parent(set.parent, set, "spec.parentRef");
    parents_[name_of(set)] = parent.gateway;
    if (parent.gateway == nullptr) return topology_.stray_sets.push_back({&set, parent.refusal});
    const Gateway& gateway = *parent.gateway->gateway;
    SetState& state = parent.gateway->sets.emplace_back(SetState{&set});
    if (admits(gateway.listener_sets, gateway.name_space, set.name_space, catalog_))
      return add_listeners(set, topology_.references, *parent.gateway);
    state.refusal = {
        "NotAllowed",
        fmt::format("{} admits no ListenerSet of the namespace {}", title(gateway), set.name_space),
        routes::written_as(set.parent.name, "spec.parentRef.name"),
        "admit the namespace in the Gateway's spec.allowedListeners", &gateway};
  }

  void add_route(const AnyRoute& route) {
    RouteState& state = topology_.routes.emplace_back(RouteState{&route, {}, broken_rules(route)});
    topology_.route_states.emplace(&route, &state);
    for (size_t i = 0; i < route.parents.size(); ++i) {
      const Reference& reference = route.parents[i];
      if (!is_listener_owner(reference)) continue;
      const std::string field = fmt::format("spec.parentRefs[{}]", i);
      ParentState& parent = state.parents.emplace_back(find_parent(reference, route, field));
      if (parent.gateway != nullptr) attach(state, parent, field);
    }
    for (GatewayState& gateway : topology_.gateways) {
      if (!route.wants_default_gateways) break;
      if (!gateway.gateway->is_default) continue;
      const Reference& reference =
          topology_.default_parents.emplace_back(Reference{std::string(kGroup),
                                                           gateway.gateway->kind,
                                                           gateway.gateway->name_space,
                                                           {gateway.gateway->name.value}});
      attach(state, state.parents.emplace_back(ParentState{&reference, &gateway}), "spec");
    }
  }

  void attach(const RouteState& state, ParentState& parent, const std::string& field) {
    const AnyRoute& route = *state.route;
    GatewayState& gateway = *parent.gateway;
    if (gateway.routes.empty() || gateway.routes.back() != &route) gateway.routes.push_back(&route);
    const auto& [kind, name_space, name] = name_of(*parent.reference);
    const manifest::Object* owner = catalog_.find(kind, name_space, name);
    Listeners listeners =
        owner != nullptr ? listeners_[owner] : assumed_listeners(route, *parent.reference, gateway);
    if (owner != nullptr)
      parent.refusal = narrow(route, *parent.reference, *owner, field, listeners);
    if (!parent.refusal && gateway.implementation->only_re2 && !state.broken.empty() &&
        state.broken.size() == route.rules.size()) {
      parent.refusal = state.broken.begin()->second;
    }
    if (parent.refusal) return;
    for (ListenerState* listener : listeners) {
      if (!listener->routes.empty() && listener->routes.back().route == &route) continue;
      listener->routes.push_back({&route, parent.reference->section.value});
      if (!has_both_kinds_ || is_stream(route)) continue;
      for (const ServedHost& served : served_hosts(*listener->spec, route))
        holders_[{listener, route.kind == GrpcRoute::kKind}].add(served.host, route);
    }
  }

  // Leaves the listeners that take the route, or says at which step none was left.
  std::optional<Fault> narrow(const AnyRoute& route, const Reference& parent,
                              const manifest::Object& owner, const std::string& field,
                              Listeners& listeners) {
    const auto fault = [&](std::string_view reason, std::string message, std::string fix) {
      return Fault{reason, std::move(message), routes::written_as(parent.name, field + ".name"),
                   std::move(fix), &owner};
    };
    if (listeners.empty())
      return fault("NoMatchingParent", title(owner) + " is not accepted", "mend that first");
    if (auto unnamed = keep_named(parent, owner, field, listeners)) return unnamed;
    if (!keep_if_any(listeners,
                     [&](auto* one) { return std::ranges::count(one->kinds, route.kind) > 0; })) {
      return fault(
          "NotAllowedByListeners",
          fmt::format("{} takes no {} on {}", title(owner), route.kind, list_listeners(listeners)),
          "name a listener whose protocol and allowedRoutes.kinds fit the route");
    }
    if (!keep_if_any(listeners, [&](auto* one) {
          return admits(one->spec->namespaces, owner.name_space, route.name_space, catalog_);
        })) {
      return fault("NotAllowedByListeners",
                   fmt::format("{} admits no route of the namespace {} on {}", title(owner),
                               route.name_space, list_listeners(listeners)),
                   "admit the namespace in the listener's allowedRoutes.namespaces");
    }
    if (!keep_if_any(listeners,
                     [&](auto* one) { return !served_hosts(*one->spec, route).empty(); })) {
      return Fault{"NoMatchingListenerHostname",
                   fmt::format("{} takes none of the route's hostnames on {}", title(owner),
                               list_listeners(listeners)),
                   routes::written_as(route.hostnames[0], "spec.hostnames[0]"),
                   "use a hostname that a listener takes, or add a listener for this one", &owner};
    }
    const AnyRoute* rival = nullptr;
    if (keep_if_any(listeners,
                    [&](auto* one) { return (rival = other_kind_on(*one, route)) == nullptr; }))
      return std::nullopt;
    Fault lost = fault("NotAllowedByListeners",
                       lint::cite(*rival) + " comes first, and has a hostname of this route",
                       "give HTTPRoutes and GRPCRoutes different hostnames");
    lost.involved = rival;
    return lost;
  }

  // An HTTPRoute and a GRPCRoute cannot share a hostname on a listener.
  const AnyRoute* other_kind_on(const ListenerState& listener, const AnyRoute& route) const {
    const auto found = holders_.find({&listener, route.kind != GrpcRoute::kKind});
    if (found == holders_.end()) return nullptr;
    for (const ServedHost& served : served_hosts(*listener.spec, route)) {
      if (const AnyRoute* holder = found->second.holder_of(served.host)) return holder;
    }
    return nullptr;
  }

  const routes::Catalog& catalog_;
  Topology& topology_;
  const bool has_both_kinds_ =
      !catalog_.all<HttpRoute>().empty() && !catalog_.all<GrpcRoute>().empty();
  std::map<Name, GatewayState*> parents_;  // Also by the names of ListenerSets.
  std::unordered_map<const manifest::Object*, Listeners> listeners_;      // By their owner.
  std::map<std::pair<const ListenerState*, bool>, HostHolders> holders_;  // True: of GRPCRoutes.
};

}  // namespace

Topology::Topology(const routes::Catalog& catalog) : references(catalog) {
  TopologyBuilder(catalog, *this).run();
}

const Topology& topology_of(const routes::Catalog& catalog) { return catalog.derived<Topology>(); }

bool GatewayState::is_chosen_by(const routes::Selection& selection) const {
  if (!selection.parent.empty()) return selection.parent == short_name();
  return selection.claim.empty() &&
         (selection.all_classes || selection.classes.empty() ||
          std::ranges::count(selection.classes, gateway->class_name.value) > 0);
}

bool is_listener_owner(const Reference& parent) {
  return parent.is(kGroup, Gateway::kKind) || parent.is(kGroup, ListenerSet::kKind);
}

bool is_stream(const AnyRoute& route) {
  return route.kind == TlsRoute::kKind || route.kind == TcpRoute::kKind;
}

void for_each_backend(const AnyRoute& route,
                      const std::function<void(const Reference&, const std::string&)>& visit) {
  const auto visit_mirrors = [&](const std::vector<Filter>& filters, const std::string& field) {
    for (size_t i = 0; i < filters.size(); ++i) {
      if (const auto* mirror = std::get_if<MirrorFilter>(&filters[i].does))
        visit(mirror->backend, fmt::format("{}.filters[{}].requestMirror.backendRef", field, i));
    }
  };
  for (size_t r = 0; r < route.rules.size(); ++r) {
    const RouteRule& rule = route.rules[r];
    for (size_t b = 0; b < rule.backends.size(); ++b) {
      const std::string field = fmt::format("spec.rules[{}].backendRefs[{}]", r, b);
      visit(rule.backends[b].to, field);
      visit_mirrors(rule.backends[b].filters, field);
    }
    if (!rule.filters.empty()) visit_mirrors(rule.filters, fmt::format("spec.rules[{}]", r));
  }
}

std::vector<Fault> backend_faults(const Topology& topology, const AnyRoute& route,
                                  const GatewayState& gateway) {
  std::vector<Fault> faults;
  for_each_backend(route, [&](const Reference& backend, const std::string& field) {
    if (auto fault = topology.references.check_backend(
            route, backend, field, *gateway.implementation, gateway.is_assumed()))
      faults.push_back(std::move(*fault));
  });
  return faults;
}

}  // namespace minke::gateway
