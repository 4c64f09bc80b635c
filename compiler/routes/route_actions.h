// Questions about all that a route may do, in its own action and in its branches.
#pragma once

#include <functional>

#include "runtime/model/table.h"

namespace minke::routes {

// Whether the action only stands in for having no route.
bool means_no_route(const Action& action);

// Whether an object asks for the route, and it is no such stand-in.
bool serves(const Table& table, const Route& route);

// Calls `visit` for each backend that the route may send a request to.
void for_each_backend(const Table& table, const Route& route,
                      const std::function<void(BackendId)>& visit);

}  // namespace minke::routes
