#include "compiler/routes/route_actions.h"

namespace minke::routes {

bool means_no_route(const Action& action) {
  const auto* respond = std::get_if<Respond>(&action);
  return respond != nullptr && respond->means_no_route;
}

bool serves(const Table& table, const Route& route) {
  return !route.is_built_in() && !means_no_route(table.actions[route.action]);
}

void for_each_backend(const Table& table, const Route& route,
                      const std::function<void(BackendId)>& visit) {
  const auto visit_action = [&](ActionId action) {
    const auto* forward = std::get_if<Forward>(&table.actions[action]);
    if (forward == nullptr) return;
    for (const Share& share : forward->shares) {
      if (const auto* id = std::get_if<BackendId>(&share.to)) visit(*id);
    }
  };
  visit_action(route.action);
  for (const Branch& branch : route.branches) visit_action(branch.action);
}

}  // namespace minke::routes
