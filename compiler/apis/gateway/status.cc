#include "compiler/apis/gateway/status.h"

#include <algorithm>

#include "compiler/apis/gateway/features.h"
#include "compiler/apis/gateway/guards.h"
#include "compiler/apis/gateway/status_merge.h"
#include "compiler/apis/gateway/topology.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

const Fault* first_of(const std::optional<Fault>& fault) { return fault ? &*fault : nullptr; }
const Fault* first_of(const std::vector<Fault>& faults) {
  return faults.empty() ? nullptr : faults.data();
}

// One list of conditions.
class ConditionList {
 public:
  explicit ConditionList(const Resource& object) : generation_(object.generation) {}

  ConditionList& add(std::string_view type, bool holds, std::string_view reason,
                     std::string_view message) {
    json.push_back({{"type", type},
                    {"status", holds ? "True" : "False"},
                    {"reason", reason},
                    {"message", message},
                    {"observedGeneration", generation_}});
    return *this;
  }

  // It holds unless there is a fault, whose reason may be replaced.
  ConditionList& unless(std::string_view type, const Fault* fault, std::string_view reason = "") {
    if (fault == nullptr) return add(type, true, type, "");
    if (problem.empty()) problem = fault->message;
    return add(type, false, reason.empty() ? fault->reason : reason, fault->message);
  }

  Json json = Json::array();
  std::string problem;  // The first.

 private:
  int64_t generation_;
};

std::string controller_of(const GatewayState& gateway) {
  return gateway.described_class != nullptr ? gateway.described_class->controller
                                            : std::string(gateway.implementation->controller);
}

Json reference_json(const Reference& reference) {
  Json json = {{"group", reference.group}, {"kind", reference.kind}};
  if (reference.names_namespace) json["namespace"] = reference.name_space;
  json["name"] = reference.name.value;
  if (!reference.section.value.empty()) json["sectionName"] = reference.section.value;
  if (reference.port.value != 0) json["port"] = reference.port.value;
  return json;
}

bool overlaps_another(const ListenerState& listener, const GatewayState& gateway) {
  return listener.ends_tls() && std::ranges::any_of(gateway.listeners, [&](const auto& other) {
           return &other != &listener && other.ends_tls() && !other.refusal &&
                  other.spec->port.value == listener.spec->port.value &&
                  hosts_overlap(other.spec->hostname.value, listener.spec->hostname.value);
         });
}

// A gateway serves only the routes that its selection admits.
size_t attached_routes(const ListenerState& listener, const routes::StatusContext& context) {
  return std::ranges::count_if(listener.routes, [&](const Attachment& one) {
    return !context.is_written || context.selection.admits(*one.route);
  });
}

Json listener_status(const ListenerState& listener, const GatewayState& gateway, size_t routes) {
  const Fault* refusal = first_of(listener.refusal);
  const bool conflicted = listener.is_conflicted();
  ConditionList conditions(*listener.owner);
  conditions.unless("Accepted", refusal)
      .unless("Programmed", refusal != nullptr ? refusal : first_of(listener.unusable),
              conflicted ? "" : "Invalid")
      .unless("ResolvedRefs", first_of(listener.unresolved))
      .add("Conflicted", conflicted, conflicted ? refusal->reason : "NoConflicts",
           conflicted ? refusal->message : "");
  if (refusal == nullptr && overlaps_another(listener, gateway)) {
    conditions.add("OverlappingTLSConfig", true, "OverlappingHostnames",
                   "another listener of this port takes some of the same names");
  }
  Json kinds = Json::array();
  for (const std::string_view kind : listener.kinds)
    kinds.push_back({{"group", kGroup}, {"kind", kind}});
  return {{"name", listener.spec->name.value},
          {"supportedKinds", std::move(kinds)},
          {"attachedRoutes", routes},
          {"conditions", std::move(conditions.json)}};
}

// What the listeners of a Gateway, or of one of its sets, add up to.
struct ListenerSummary {
  ListenerSummary(const ListenerOwner& owner, const GatewayState& gateway,
                  const routes::StatusContext& context) {
    for (const ListenerState& listener : gateway.listeners) {
      if (listener.owner != &owner) continue;
      json.push_back(listener_status(listener, gateway, attached_routes(listener, context)));
      any_accepted |= !listener.refusal;
      any_programmed |= listener.is_programmed();
      if (unresolved == nullptr) unresolved = first_of(listener.unresolved);
      if (invalid || listener.is_programmed()) continue;
      invalid = {"ListenersNotValid",
                 fmt::format("listener {}: {}", listener.spec->name.value,
                             (listener.refusal ? listener.refusal : listener.unusable)->message)};
    }
  }

  void add_accepted(const Fault* refusal, bool any_valid, ConditionList& conditions) const {
    if (refusal == nullptr && any_valid && invalid) {
      conditions.add("Accepted", true, invalid->reason, invalid->message);
    } else {
      conditions.unless("Accepted", refusal != nullptr ? refusal : first_of(invalid));
    }
  }

  Json json = Json::array();
  bool any_accepted = false, any_programmed = false;
  std::optional<Fault> invalid;
  const Fault* unresolved = nullptr;
};

// minke makes no load balancer. So a Gateway can have an address that it asks for only if that is
// one of the gateway's own. If nobody has said what those are, it is taken to be.
struct AddressState {
  AddressState(const Gateway& gateway, routes::Addresses published, bool is_awaited) {
    std::set<std::string> own;  // Sorted, so that every replica writes the same list.
    for (const std::string& address : published) {
      if (const auto parsed = parse_host_port(address, 0)) own.insert(parsed->host);
    }
    if (own.empty() && is_awaited) {
      fault = {"AddressNotAssigned", "the gateway's Service has no address yet"};
      return;
    }
    bool takes_any = gateway.addresses.empty();
    for (const auto& [type, value] : gateway.addresses) {
      takes_any |= value.empty();
      if (value.empty()) continue;
      if (own.erase(to_lower(value)) > 0 || published.empty()) {
        add(type.value, value);
      } else if (!fault) {
        fault = {"AddressNotUsable", fmt::format("{} is not an address of this gateway", value)};
      }
    }
    for (const std::string& host : own) {
      if (takes_any) add(is_ip_address(host) ? "IPAddress" : "Hostname", host);
    }
  }

  void add(const std::string& type, const std::string& value) {
    constexpr size_t kMost = 16;  // The API server refuses more.
    if (json.size() < kMost) json.push_back({{"type", type}, {"value", value}});
  }

  Json json = Json::array();
  std::optional<Fault> fault;
};

// Adds the addresses to the rest of a Gateway's status, whose second condition is Programmed.
Json with_addresses(Json status, const AddressState& addresses) {
  if (!addresses.json.empty()) status["addresses"] = addresses.json;
  Json& programmed = status["conditions"][1];
  if (addresses.fault && programmed["status"] == "True") {
    programmed.update({{"status", "False"},
                       {"reason", addresses.fault->reason},
                       {"message", addresses.fault->message}});
  }
  return status;
}

// minke has no filters beyond the standard ones.
std::optional<Fault> extension_fault(const AnyRoute& route) {
  for (const RouteRule& rule : route.rules) {
    if (const Filter* foreign = foreign_filter(rule))
      return Fault{"InvalidKind", "minke has no filter " + name_of_foreign(*foreign)};
  }
  return std::nullopt;
}

using RuleFaults = std::map<size_t, Fault>;  // By the rule's number.

// The rules that the table answers with an error, whatever their backends.
std::map<const manifest::Object*, RuleFaults> refused_rules(const routes::StatusContext& context) {
  constexpr std::string_view kStart = "spec.rules[";
  std::map<const manifest::Object*, RuleFaults> refused;
  for (const Set& set : context.table.sets) {
    for (const Route& route : set.routes) {
      const auto* answer = std::get_if<Respond>(&context.table.actions[route.action]);
      if (answer == nullptr || !route.field.starts_with(kStart)) continue;
      const std::string_view rest = std::string_view(route.field).substr(kStart.size());
      refused[context.selected[route.origin]->object].try_emplace(
          parse_integer<size_t>(rest.substr(0, rest.find(']'))).value_or(0),
          Fault{"UnsupportedValue", answer->reason});
    }
  }
  return refused;
}

class StatusWriter {
 public:
  StatusWriter(const routes::StatusContext& context, std::vector<routes::ObjectStatus>& statuses)
      : context_(context), topology_(topology_of(context.catalog)), statuses_(statuses) {}

  void run() {
    for (const auto* described : context_.catalog.all<GatewayClass>()) add_class(*described);
    for (const GatewayState& gateway : topology_.gateways) {
      if (is_chosen(&gateway)) add_gateway(gateway);
    }
    for (const RouteState& route : topology_.routes) add_route(route);
    for (const PolicyState& policy : topology_.references.policies()) add_policy(policy);
  }

 private:
  bool is_chosen(const GatewayState* gateway) const {
    return gateway != nullptr && gateway->is_chosen_by(context_.selection) &&
           (!context_.is_written || gateway->implementation->is_own());
  }

  // A sync answers for its Gateway's own parts and policies, whichever routes it selects.
  bool is_selected(const Resource& object) const {
    return !object.type->is_namespaced() || context_.selection.admits(object) ||
           (context_.is_written && !topology_.route_states.contains(&object));
  }

  // Why the table answers all of the object's requests with an error, if it does.
  std::optional<Fault> closure_of(const Resource& object, std::string_view reason) const {
    const auto found = context_.closures.find(&object);
    if (found == context_.closures.end()) return std::nullopt;
    return Fault{reason, found->second.reason};
  }

  // Null if the selection leaves the object out.
  routes::ObjectStatus* add(const Resource& object, std::string problem, Json fields,
                            std::string detail) {
    if (!is_selected(object)) return nullptr;
    if (object.invalid) problem = "the API server refuses it";
    return &append(object, std::move(problem), std::move(fields), std::move(detail));
  }

  // The object may still have entries in `list` from a time when it concerned this Gateway.
  void withdraw(const Resource& object, const char* list) {
    if (context_.is_written) append(object, "", {{list, Json::array()}}, "").is_withdrawn = true;
  }

  routes::ObjectStatus& append(const Resource& object, std::string problem, Json fields,
                               std::string detail) {
    return statuses_.emplace_back(routes::ObjectStatus{
        .object = &object,
        .problem = std::move(problem),
        .fields = [fields = std::move(fields)](routes::Addresses) { return fields; },
        .merge = std::bind_front(merge_status, std::cref(object), std::cref(context_.catalog),
                                 std::cref(context_.selection)),
        .when_served = "Accepted",
        .when_not = "Faulty",
        .detail = std::move(detail)});
  }

  void add_class(const GatewayClass& described) {
    const bool is_own = implementation_for(described.controller, "").is_own();
    if (context_.is_written && !is_own) return;
    std::optional<Fault> refusal;
    if (described.parameters && is_own)
      refusal = {"InvalidParameters", "minke takes no parameters"};
    ConditionList conditions(described);
    conditions.unless("Accepted", first_of(refusal));
    Json fields = {{"conditions", conditions.json}};
    for (const std::string_view name : kSupportedFeatures) {
      if (is_own) fields["supportedFeatures"].push_back({{"name", name}});
    }
    add(described, conditions.problem, std::move(fields), described.controller);
  }

  void add_gateway(const GatewayState& state) {
    const size_t sets =
        std::ranges::count_if(state.sets, [&](const SetState& set) { return add_set(set, state); });
    if (state.is_assumed()) return;
    const Gateway& gateway = *state.gateway;
    const ListenerSummary listeners(gateway, state, context_);
    const std::optional<Fault> closure = closure_of(gateway, "Invalid");
    const Fault* refusal = first_of(state.refusal ? state.refusal : closure);
    ConditionList conditions(gateway);
    listeners.add_accepted(refusal, listeners.any_accepted, conditions);
    conditions.unless(
        "Programmed",
        refusal != nullptr || listeners.any_programmed ? refusal : first_of(listeners.invalid),
        "Invalid");
    conditions.unless("ResolvedRefs", state.unresolved ? &*state.unresolved : listeners.unresolved,
                      state.unresolved ? "" : "ListenersNotResolved");
    if (std::ranges::any_of(gateway.client_checks, [](const auto& entry) {
          return entry.second && entry.second->is_optional;
        })) {
      conditions.add("InsecureFrontendValidationMode", true, "ConfigurationChanged",
                     "clients without a valid certificate are served too");
    }
    routes::ObjectStatus* status = add(
        gateway, conditions.problem,
        {{"conditions", conditions.json},
         {"listeners", listeners.json},
         {"attachedListenerSets", sets}},
        listeners.invalid ? listeners.invalid->message : plural(listeners.json.size(), "listener"));
    if (status == nullptr) return;
    status->fields = [&gateway, rest = status->fields,
                      is_awaited = context_.awaits_address](routes::Addresses published) {
      return with_addresses(rest(published), AddressState(gateway, published, is_awaited));
    };
  }

  // Whether it is accepted.
  bool add_set(const SetState& state, const GatewayState& gateway) {
    const ListenerSummary listeners(*state.set, gateway, context_);
    std::optional<Fault> refusal = state.refusal;
    if (!refusal && gateway.refusal) refusal = {"ParentNotAccepted", gateway.refusal->message};
    if (!refusal) refusal = closure_of(*state.set, "Invalid");
    ConditionList conditions(*state.set);
    listeners.add_accepted(first_of(refusal), listeners.any_programmed, conditions);
    const bool accepted = !refusal && listeners.any_programmed;
    conditions.unless("Programmed",
                      accepted ? nullptr : first_of(refusal ? refusal : listeners.invalid),
                      gateway.refusal && !state.refusal ? "ParentNotProgrammed" : "");
    add(*state.set, conditions.problem,
        {{"conditions", conditions.json}, {"listeners", listeners.json}},
        listeners.invalid ? listeners.invalid->message : plural(listeners.json.size(), "listener"));
    return accepted;
  }

  // A filter that minke lacks is a reference that does not resolve, and is not among these.
  RuleFaults dropped_rules(const RouteState& state) {
    RuleFaults dropped = state.broken;
    for (const auto& [number, fault] : refused_[state.route]) {
      if (foreign_filter(state.route->rules[number]) == nullptr) dropped.emplace(number, fault);
    }
    return dropped;
  }

  // Nobody writes anything for a parent that is not there.
  void add_route(const RouteState& state) {
    const AnyRoute& route = *state.route;
    if (!is_selected(route) && context_.is_written) return withdraw(route, "parents");
    const RuleFaults dropped = dropped_rules(state);
    std::optional<Fault> closure = closure_of(route, "UnsupportedValue");
    if (!closure && dropped.size() > state.broken.size() && dropped.size() == route.rules.size())
      closure = dropped.begin()->second;
    Json parents = Json::array();
    std::string problem;
    std::vector<std::string> names;
    for (const ParentState& parent : state.parents) {
      if (parent.gateway == nullptr && problem.empty() && !context_.is_written)
        problem = parent.refusal->message;
      if (!is_chosen(parent.gateway)) continue;
      std::vector<Fault> faults = backend_faults(topology_, route, *parent.gateway);
      if (parent.gateway->implementation->is_own()) {
        if (auto fault = extension_fault(route)) faults.push_back(std::move(*fault));
      }
      ConditionList conditions(route);
      conditions.unless("Accepted", first_of(parent.refusal ? parent.refusal : closure))
          .unless("ResolvedRefs", first_of(faults));
      if (!parent.refusal && !closure && !dropped.empty() &&
          parent.gateway->implementation->only_re2) {
        const auto& [number, fault] = *dropped.begin();
        conditions.add("PartiallyInvalid", true, fault.reason,
                       fmt::format("Dropped Rule {}: {}", number, fault.message));
      }
      parents.push_back({{"parentRef", reference_json(*parent.reference)},
                         {"controllerName", controller_of(*parent.gateway)},
                         {"conditions", conditions.json}});
      if (problem.empty()) problem = conditions.problem;
      names.push_back(parent.reference->short_name() +
                      (parent.gateway->is_assumed() ? " (assumed)" : ""));
      if (!parent.refusal) note_ancestor(route, *parent.gateway);
    }
    if (parents.empty() && (problem.empty() || !context_.selection.parent.empty()))
      return withdraw(route, "parents");
    add(route, problem, {{"parents", std::move(parents)}}, "by " + join(names, ", "));
  }

  void note_ancestor(const AnyRoute& route, const GatewayState& gateway) {
    if (topology_.references.policies().empty()) return;
    for_each_backend(route, [&](const Reference& backend, const std::string& /*field*/) {
      users_[{backend.name_space, backend.name.value}].emplace(gateway.short_name(), &gateway);
    });
  }

  // It reports to each Gateway that has a route to one of its Services.
  void add_policy(const PolicyState& state) {
    const BackendTlsPolicy& policy = *state.policy;
    Users users;
    for (const Reference& target : policy.targets) {
      const Users& more = users_[{policy.name_space, target.name.value}];
      users.insert(more.begin(), more.end());
    }
    std::optional<Fault> refusal = state.refusal;
    const auto is_own = [](const auto& user) { return user.second->implementation->is_own(); };
    if (!refusal && policy.trusts_vendors_set() && std::ranges::all_of(users, is_own))
      refusal = Fault{"Invalid", "of wellKnownCACertificates, minke knows only System"};
    ConditionList conditions(policy);
    conditions.unless("Accepted", first_of(refusal))
        .unless("ResolvedRefs", first_of(state.unresolved));
    Json ancestors = Json::array();
    for (const auto& [name, gateway] : users) {
      ancestors.push_back({{"ancestorRef",
                            {{"group", kGroup},
                             {"kind", Gateway::kKind},
                             {"namespace", gateway->gateway->name_space},
                             {"name", gateway->gateway->name.value}}},
                           {"controllerName", controller_of(*gateway)},
                           {"conditions", conditions.json}});
    }
    if (users.empty()) return withdraw(policy, "ancestors");
    add(policy, conditions.problem, {{"ancestors", ancestors}},
        "for " + plural(users.size(), "Gateway"));
  }

  using Users = std::map<std::string, const GatewayState*>;

  const routes::StatusContext& context_;
  const Topology& topology_;
  std::vector<routes::ObjectStatus>& statuses_;
  std::map<const manifest::Object*, RuleFaults> refused_ = refused_rules(context_);
  std::map<std::pair<std::string_view, std::string_view>, Users> users_;  // By Service.
};

}  // namespace

void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses) {
  if (!context.is_written || !context.selection.parent.empty())
    StatusWriter(context, statuses).run();
}

}  // namespace minke::gateway
