#include "compiler/apis/gateway/status/report.h"

#include <algorithm>

#include "compiler/apis/gateway/features.h"
#include "compiler/apis/gateway/foreign_filters.h"
#include "compiler/apis/gateway/status/addresses.h"
#include "compiler/apis/gateway/status/listeners.h"
#include "compiler/apis/gateway/status/merge.h"
#include "compiler/apis/gateway/topology.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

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
      return with_addresses(rest(published), gateway, published, is_awaited);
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
