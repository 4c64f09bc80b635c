// What a snapshot of some namespaces must hold beside them.
#pragma once

#include <set>

#include "compiler/objects/need.h"
#include "compiler/objects/store.h"

namespace minke::traefik {

// The Services that IngressRoutes reach through TraefikServices.
void add_service_needs(const manifest::Store& store, std::set<manifest::Need>& needs);

}  // namespace minke::traefik
