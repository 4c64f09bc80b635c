// A listener gets one set for each host that its routes serve there. A request tries the sets of
// its host from the most exact to the widest, which is the first step of Gateway API's precedence.
#include "compiler/controllers/gateway/lower.h"

#include <algorithm>

#include "compiler/controllers/gateway/actions.h"
#include "compiler/controllers/gateway/authorities.h"
#include "compiler/controllers/gateway/matches.h"
#include "compiler/controllers/gateway/order.h"
#include "compiler/prove/overlap.h"
#include "runtime/model/sendable.h"

namespace minke::gateway {
namespace {

using routes::place_of;

bool is_sure(const std::optional<Fault>& fault) { return fault && fault->is_sure; }

// It fails only in an object that the API server would refuse.
bool can_listen(const ListenerSpec& spec) {
  return spec.port.value > 0 && spec.port.value <= UINT16_MAX &&
         std::ranges::all_of(spec.certificates, [](const Reference& secret) {
           return is_file_name(secret.name_space) && is_file_name(secret.name.value);
         });
}

// A set while it is filled.
struct Draft {
  std::vector<RankedRoute> routes;
  std::vector<std::string_view> sections;  // For each route.
};

// Routes that name different listeners of an assumed Gateway may never meet.
void doubt_sections(Draft& draft) {
  std::set<std::string_view> named(draft.sections.begin(), draft.sections.end());
  named.erase("");
  for (size_t i = 0; i < draft.routes.size() && named.size() > 1; ++i) {
    if (draft.sections[i].empty()) continue;
    draft.routes[i].route.unknown = fmt::format(
        "the input lacks the Gateway, so the port and hostname of its listener {} are not known",
        draft.sections[i]);
  }
}

// An unknown implementation's regex surely wins what it matches as a whole, unless its rank could
// matter. lower_route() puts such a sure part, marked as implicit, before each unknown route.
void settle_sure_parts(std::vector<RankedRoute>& routes) {
  constexpr size_t kMostCompared = 200;
  const auto is_sure_part = [](const RankedRoute& one) { return one.route.implicit; };
  for (size_t i = 0; i < routes.size(); ++i) {
    if (!is_sure_part(routes[i])) continue;
    Route &sure = routes[i].route, &rest = routes[i + 1].route;
    const auto may_compete = [&](const RankedRoute& other) {
      return &other.route != &sure && &other.route != &rest && !is_sure_part(other) &&
             other.route.pattern.kind != MatchKind::kExact &&
             prove::compare_patterns(sure.pattern, other.route.pattern) != prove::Overlap::kNone;
    };
    if (!rest.unknown.empty() && sure.unknown.empty() &&
        (sure.pattern.kind != MatchKind::kRegex ||
         (routes.size() <= kMostCompared && std::ranges::none_of(routes, may_compete)))) {
      sure.implicit = false;
    }
  }
  std::erase_if(routes, is_sure_part);
}

class GatewayLowering {
 public:
  GatewayLowering(routes::Lowering& lowering, const Topology& topology, const GatewayState& gateway)
      : lowering_(lowering),
        table_(lowering.table),
        topology_(topology),
        gateway_(gateway),
        actions_(lowering, topology, gateway) {
    for (uint32_t i = 0; i < lowering.declarations.size(); ++i)
      origins_.emplace(lowering.declarations[i]->object, i);
    int64_t age = 0;
    for (size_t i = 0; i < gateway.routes.size(); ++i) {
      age += i > 0 && gateway.routes[i]->created != gateway.routes[i - 1]->created ? 1 : 0;
      seniority_[gateway.routes[i]] = {age, i};
    }
  }

  void run() {
    for (const ListenerState& listener : gateway_.listeners) {
      if (!listener.transport) continue;
      const auto faults = {&gateway_.refusal, &listener.refusal, &listener.unusable};
      const auto* fault = std::ranges::find_if(faults, [](auto* one) { return is_sure(*one); });
      if (fault != faults.end()) {
        leave_out(listener, ***fault);
      } else if (!can_listen(*listener.spec)) {
        leave_out(listener, {.message = "its port or a Secret's name is not valid"});
      } else {
        add_listener(listener);
      }
    }
  }

 private:
  // A Gateway that is assumed, or that the API server refuses, has no declaration.
  uint32_t origin_of(const ListenerOwner& owner) {
    const auto [entry, is_new] = origins_.try_emplace(&owner, table_.origins.size());
    if (is_new) {
      table_.origins.push_back({owner.kind, owner.name_space, owner.name.value,
                                owner.span.line != 0 ? owner.source->name() : "", owner.span.line});
    }
    return entry->second;
  }

  void leave_out(const ListenerState& listener, const Fault& fault) {
    const ListenerSpec& spec = *listener.spec;
    Absentee& absentee = table_.absentees.emplace_back(Absentee{
        .origin = origin_of(*listener.owner),
        .place = place_of(spec.name.span),
        .reason =
            fmt::format("its listener {} does not serve: {}", spec.name.value, fault.message)});
    if (!spec.hostname.value.empty()) absentee.hosts = {spec.hostname.value};
  }

  void add_listener(const ListenerState& state) {
    const ListenerSpec& spec = *state.spec;
    const uint32_t number = table_.listeners.size();
    Listener listener{.name = spec.name.value,
                      .port = static_cast<uint16_t>(spec.port.value),
                      .transport = *state.transport,
                      .host_kind = host_kind_of(spec.hostname.value),
                      .host = spec.hostname.value,
                      .origin = origin_of(*state.owner),
                      .place = place_of(spec.name.span)};
    if (state.clients != nullptr)
      listener.clients = {trust_in(lowering_, *gateway_.gateway, state.clients->authorities),
                          state.clients->is_optional};
    for (const Reference& secret : spec.certificates) {
      if (!state.ends_tls()) break;
      table_.certificates.push_back(
          {listener.host, secret.name_space, secret.name.value, listener.origin, number});
    }
    table_.listeners.push_back(std::move(listener));
    const bool relays = state.transport == Transport::kTls || state.transport == Transport::kTcp;
    relays ? add_streams(state, number) : add_sets(state, number);
  }

  const routes::Closure* closure_of(const AnyRoute& route, const ListenerState& listener) const {
    for (const Resource* object :
         std::array<const Resource*, 3>{&route, listener.owner, gateway_.gateway}) {
      const auto found = lowering_.closures.find(object);
      if (found != lowering_.closures.end()) return &found->second;
    }
    return nullptr;
  }

  // Without those that the route names, and that --host-owner gives to other namespaces.
  std::vector<ServedHost> owned_hosts(const ListenerState& listener, const AnyRoute& route) const {
    std::vector<ServedHost> hosts = served_hosts(*listener.spec, route);
    std::erase_if(hosts, [&](const ServedHost& one) {
      return one.written != nullptr &&
             !lowering_.options.host_owners.allows(one.written->value, route.name_space);
    });
    return hosts;
  }

  void add_streams(const ListenerState& listener, uint32_t number) {
    const bool is_tcp = listener.transport == Transport::kTcp;
    std::set<std::string_view> taken;
    for (const auto& [route, section] : listener.routes) {
      if (!origins_.contains(route)) continue;
      Stream stream{.mode = is_tcp                ? StreamMode::kTcp
                            : listener.ends_tls() ? StreamMode::kTerminate
                                                  : StreamMode::kPassthrough,
                    .port = static_cast<uint16_t>(is_tcp ? listener.spec->port.value : 0),
                    .origin = origins_.at(route),
                    .listener = number};
      if (closure_of(*route, listener) == nullptr)
        stream.shares = actions_.stream_shares(*route, listener.ends_tls());
      if (!stream.shares.empty())
        stream.backend = std::ranges::max(stream.shares, {}, &StreamShare::weight).backend;
      if (stream.shares.size() == 1) stream.shares.clear();
      for (const auto& [host, written] : owned_hosts(listener, *route)) {
        if (!taken.insert(host).second) continue;
        stream.host = host;
        stream.host_kind = host_kind_of(host);
        stream.place = place_of(written != nullptr ? written->span : route->name.span);
        table_.streams.push_back(stream);
      }
    }
  }

  void add_sets(const ListenerState& listener, uint32_t number) {
    std::map<std::string_view, Draft> drafts;
    for (const auto& [route, section] : listener.routes) {
      if (!origins_.contains(route)) continue;
      std::vector<RankedRoute> routes = lower_route(*route, listener, number);
      const std::vector<ServedHost> hosts = owned_hosts(listener, *route);
      for (const ServedHost& served : hosts) {
        const bool by_served = gateway_.implementation->ranks_by_sum;
        const int64_t rank =
            by_served || served.written == nullptr ? 0 : hostname_rank(served.written->value);
        Draft& draft = drafts[served.host];
        draft.routes.reserve(draft.routes.empty() ? routes.size() : 0);
        for (RankedRoute& one : routes) {
          one.rank[RankedRoute::kHostname] = rank;
          draft.routes.push_back(&served == &hosts.back() ? std::move(one) : one);
        }
        if (gateway_.is_assumed()) draft.sections.resize(draft.routes.size(), section);
      }
    }
    for (auto& [host, draft] : drafts) {
      if (draft.routes.empty()) continue;
      if (gateway_.is_assumed()) doubt_sections(draft);
      settle_sure_parts(draft.routes);
      table_.sets.push_back({.kind = host_kind_of(host),
                             .host = std::string(host),
                             .routes = in_order(std::move(draft.routes), table_),
                             .listener = number});
    }
  }

  ActionId action_for(const AnyRoute& route, size_t rule, const ListenerState& listener,
                      uint32_t number) {
    if (const routes::Closure* closure = closure_of(route, listener))
      return table_.add(Respond{closure->status, closure->reason});
    if (const auto found = shared_.find(&route.rules[rule]); found != shared_.end())
      return found->second;
    const ActionId id = table_.add(actions_.for_rule(route, rule, table_.listeners[number]));
    if (!std::holds_alternative<Redirect>(table_.actions[id])) shared_[&route.rules[rule]] = id;
    return id;
  }

  std::vector<RankedRoute> lower_route(const AnyRoute& route, const ListenerState& listener,
                                       uint32_t number) {
    const Implementation& implementation = *gateway_.implementation;
    const bool is_grpc = route.kind == GrpcRoute::kKind;
    std::vector<RankedRoute> routes;
    routes.reserve(route.rules.size());
    for (size_t r = 0; r < route.rules.size(); ++r) {
      const RouteRule& rule = route.rules[r];
      if (implementation.only_re2 && topology_.route_states.at(&route)->broken.contains(r))
        continue;
      const ActionId action = action_for(route, r, listener, number);
      for (size_t m = 0; m < rule.matches.size(); ++m) {
        const Match& match = rule.matches[m];
        const auto add = [&](Route lowered) -> Route& {
          lowered.action = action;
          lowered.origin = origins_.at(&route);
          lowered.field = field_of(rule, r, m);
          lowered.place = place_of(match.path.span);
          RankedRoute::Rank rank = rank_of(match, route.rules.size() - r, is_grpc, implementation);
          std::tie(rank[RankedRoute::kAge], rank[RankedRoute::kName]) = seniority_.at(&route);
          rank[RankedRoute::kRule] = static_cast<int64_t>(r);
          return routes.emplace_back(RankedRoute{std::move(lowered), rank}).route;
        };
        Route lowered = lower_match(match, is_grpc, implementation);
        if (!lowered.unknown.empty()) add(surely_matched(match, is_grpc)).implicit = true;
        add(std::move(lowered));
      }
    }
    return routes;
  }

  routes::Lowering& lowering_;
  Table& table_;
  const Topology& topology_;
  const GatewayState& gateway_;
  Actions actions_;
  std::unordered_map<const manifest::Object*, uint32_t> origins_;
  std::unordered_map<const AnyRoute*, std::pair<int64_t, int64_t>> seniority_;  // Age, and name.
  std::unordered_map<const RouteRule*, ActionId> shared_;  // By all of a rule's listeners.
};

// The routes that asked for this Gateway, or for one that is not there, and did not attach.
void add_unattached(routes::Lowering& lowering, const Topology& topology,
                    const GatewayState* gateway) {
  for (uint32_t origin = 0; origin < lowering.declarations.size(); ++origin) {
    const auto found = topology.route_states.find(lowering.declarations[origin]->object);
    if (found == topology.route_states.end()) continue;
    for (const ParentState& parent : found->second->parents) {
      if (!parent.refusal || (parent.gateway != nullptr && parent.gateway != gateway)) continue;
      Absentee& absentee =
          lowering.table.absentees.emplace_back(Absentee{.origin = origin,
                                                         .place = place_of(parent.refusal->at.span),
                                                         .reason = parent.refusal->message});
      for (const Text& host : found->second->route->hostnames) absentee.hosts.push_back(host.value);
    }
  }
}

}  // namespace

std::string field_of(const RouteRule& rule, size_t number, size_t match) {
  return rule.has_written_matches ? fmt::format("spec.rules[{}].matches[{}]", number, match)
                                  : fmt::format("spec.rules[{}]", number);
}

const GatewayState* find_gateway(const Topology& topology, const manifest::Object* parent) {
  const auto found = std::ranges::find(topology.gateways, parent, &GatewayState::gateway);
  return found != topology.gateways.end() ? &*found : nullptr;
}

void lower(routes::Lowering& lowering) {
  const Topology& topology = topology_of(lowering.catalog);
  const GatewayState* gateway = find_gateway(topology, lowering.options.parent);
  lowering.table.listeners.clear();
  for (size_t i = 0; i < lowering.declarations.size(); ++i)
    lowering.table.origins[i].created = lowering.declarations[i]->object->created;
  if (gateway != nullptr) {
    GatewayState served = *gateway;
    if (lowering.options.is_for_minke) served.implementation = &implementations().front();
    GatewayLowering(lowering, topology, served).run();
  }
  add_unattached(lowering, topology, gateway);
}

}  // namespace minke::gateway
