#include "compiler/apis/gateway/status/listeners.h"

#include <fmt/core.h>

#include <algorithm>

namespace minke::gateway {
namespace {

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

}  // namespace

ListenerSummary::ListenerSummary(const ListenerOwner& owner, const GatewayState& gateway,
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

void ListenerSummary::add_accepted(const Fault* refusal, bool any_valid,
                                   ConditionList& conditions) const {
  if (refusal == nullptr && any_valid && invalid) {
    conditions.add("Accepted", true, invalid->reason, invalid->message);
  } else {
    conditions.unless("Accepted", refusal != nullptr ? refusal : first_of(invalid));
  }
}

}  // namespace minke::gateway
