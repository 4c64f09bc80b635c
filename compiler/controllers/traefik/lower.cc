#include "compiler/controllers/traefik/lower.h"

#include <algorithm>

#include "compiler/controllers/traefik/actions.h"
#include "compiler/controllers/traefik/semantics.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

using Test = decltype(Procedure::matches);

std::optional<bool> either(std::optional<bool> one, std::optional<bool> other) {
  if (one == true || other == true) return true;
  return one && other ? std::optional(false) : std::nullopt;
}

Test test_for(const Slot& slot) {
  const Conditions& conditions = slot.bounds.conditions;
  const bool has_scheme =
      !conditions.empty() && conditions.back().on.source == Attribute::Source::kScheme;
  return [terms = slot.terms, is_sure = slot.doubt.empty(), has_scheme,
          https = has_scheme && conditions.back() == scheme_is("https")](const Request& request,
                                                                         std::string_view path) {
    std::optional<bool> holds = false;
    if (has_scheme && request.https != https) return holds;
    for (const Term& term : terms) holds = either(holds, holds_for(term, request, path));
    return holds == true && !is_sure ? std::nullopt : holds;
  };
}

Route route_for(const Slot& slot, const Bounds& bounds) {
  const Router& router = *slot.router;
  return {.pattern = bounds.pattern,
          .conditions = bounds.conditions,
          .origin = router.origin,
          .path = router.at.value,
          .field = router.at.path,
          .place = routes::place_of(router.at.span),
          .implicit = router.implicit || slot.is_copy,
          .location = fmt::format("priority {} of {}", router.priority, router.rule_text)};
}

Route own_route(const Slot& slot, bool is_usual_port, Actions& actions) {
  Route route = route_for(slot, slot.bounds);
  route.unknown = slot.doubt.empty() ? slot.bounds.loose : slot.doubt;
  Procedure procedure;
  if (!route.unknown.empty() || slot.bounds.has_odd_requests) procedure.matches = test_for(slot);
  actions.add(*slot.router, is_usual_port, route, procedure);
  if (procedure.matches || procedure.action_for)
    route.procedure = std::make_shared<const Procedure>(std::move(procedure));
  return route;
}

Route tie_route(const Tie& tie, const HostSlots& set, Table& table) {
  const Slot &first = set.slots[tie.first], &second = set.slots[tie.second.value_or(tie.first)];
  Route route = route_for(first, tie.bounds);
  route.implicit = true;
  route.unknown = describe(tie, set);
  route.action = table.add(Unknown{route.unknown});
  const auto both = [one = test_for(first), other = test_for(second)](const Request& request,
                                                                      std::string_view path) {
    const bool may_hold = one(request, path) != false && other(request, path) != false;
    return may_hold ? std::nullopt : std::optional(false);
  };
  route.procedure = std::make_shared<const Procedure>(
      Procedure{.matches = both,
                .key = behaviour_of(*first.router) + "\nor " + behaviour_of(*second.router)});
  return route;
}

// The entry point's redirect comes before every router, and also takes what none of them does.
std::optional<Step> add_entry_redirect(const Options& options, std::vector<Router>& routers) {
  const EntryPoint& entry = options.entry_points[0];
  if (entry.redirect_status == 0) return std::nullopt;
  Router& rest = routers.emplace_back(
      Router{.implicit = true, .priority = INT64_MIN, .entry_points = {entry.name}});
  rest.set_rule(R"(PathPrefix("/"))", /*is_v2=*/false);
  return redirect_to_https(entry.redirect_status, entry.redirect_status == 301 ? 308 : 307,
                           "the entry point " + entry.name);
}

// A closed object's rules keep their place, even those that Traefik takes only under other
// settings.
void keep_closed(const routes::Closures& closures, std::span<Router> routers) {
  for (Router& router : routers) {
    if (!router.removal || router.is_default || !closures.contains(router.object)) continue;
    for (const bool is_v2 : {false, true}) {
      if (router.rule.empty() && !router.rule_text.empty())
        router.rule = parse_rule(router.rule_text, is_v2).value_or(Rule());
    }
    if (!router.rule.empty()) router.removal.reset();
  }
}

Set set_for(const HostSlots& laid_out, Actions& actions, Table& table) {
  Set set{.kind = laid_out.kind, .host = laid_out.host, .listener = laid_out.listener};
  auto tie = laid_out.ties.begin();
  for (size_t i = 0; i < laid_out.slots.size(); ++i) {
    const size_t first = set.routes.size();
    for (; tie != laid_out.ties.end() && tie->first == i; ++tie)
      set.routes.push_back(tie_route(*tie, laid_out, table));
    set.routes.push_back(own_route(laid_out.slots[i], set.listener == 0, actions));
    for (Route& route : std::span(set.routes).subspan(first)) route.after = kAfterEqualPriority;
    if (i == 0 || laid_out.slots[i - 1].router->priority != laid_out.slots[i].router->priority)
      set.routes[first].after = kAfterHigherPriority;
  }
  return set;
}

}  // namespace

std::string describe(const Tie& tie, const HostSlots& set) {
  const auto named = [&](size_t slot) {
    const Router& router = *set.slots[slot].router;
    std::vector<std::string> services;
    services.reserve(router.servers.size());
    for (const Server& server : router.servers) services.push_back(server.ref.name.value);
    return fmt::format("{} of {}{}{}", router.at.value.empty() ? router.rule_text : router.at.value,
                       router.object->id(), services.empty() ? "" : " to ", join(services, " or "));
  };
  return fmt::format(
      "a tie at priority {}, which Traefik breaks at random at each reload: between {} and {}",
      set.slots[tie.first].router->priority, named(tie.first),
      tie.second ? named(*tie.second) : "many others");
}

void lower(routes::Lowering& lowering) {
  Table& table = lowering.table;
  routes::add_certificates(lowering);
  if (lowering.declarations.empty()) return;  // Even a built-in route needs an origin to point at.
  for (Origin& origin : table.origins) origin.priority.reset();  // Traefik does not read minke's.
  const Sources sources = sources_for(lowering.declarations, lowering.catalog, lowering.options);
  std::vector<Router> routers = make_routers(sources);
  keep_closed(lowering.closures, routers);
  Actions actions(lowering, add_entry_redirect(sources.options, routers));
  const std::vector<const EntryPoint*> others = other_listeners(sources.options);
  for (const EntryPoint* entry : others) table.listeners.push_back({.port = entry->port});
  for (const HostSlots& laid_out : lay_out(routers, sources.options)) {
    Set& set = table.sets.emplace_back(set_for(laid_out, actions, table));
    if (set.listener == 0) continue;
    const EntryPoint& entry = *others[set.listener - 1];
    set.note = fmt::format("on the entry point {}, port {}", entry.name, entry.port);
  }
}

}  // namespace minke::traefik
