// The order of the routes within a set.
#pragma once

#include <functional>
#include <vector>

#include "compiler/routes/declaration.h"

namespace minke::routes {

// Sorts routes that come in the order written, and records in each what puts it after the one
// before. `declarations` gives the declaration of each origin.
void order_routes(std::vector<Route>& routes, bool longest_path_first,
                  const std::vector<const Declaration*>& declarations);

// Each route that stays keeps the weightiest reason for its place.
void erase_routes(std::vector<Route>& routes, const std::function<bool(const Route&)>& goes);

}  // namespace minke::routes
