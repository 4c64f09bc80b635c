// What the rules on Traefik share.
#pragma once

#include <functional>

#include "compiler/controllers/traefik/layout.h"
#include "compiler/lint/rule.h"

namespace minke::traefik {

inline bool is_traefik(const lint::Routing& routing) {
  return routing.controller.vendor == kVendor;
}

// Calls `visit` with the routers of the objects that the API server accepts, if the table is
// Traefik's.
inline void with_routers(
    const lint::Routing& routing,
    const std::function<void(const std::vector<Router>&, const Options&)>& visit) {
  if (!is_traefik(routing)) return;
  std::vector<const routes::Declaration*> valid = routing.declarations;
  std::erase_if(valid, [](const routes::Declaration* one) { return one->object->invalid; });
  const Sources sources = sources_for(valid, routing.input.catalog, routing.options);
  visit(make_routers(sources), sources.options);
}

}  // namespace minke::traefik
