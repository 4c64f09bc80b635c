// A model of Traefik 3.7. Its providers/ make routers of the objects (routers.h), those are laid
// out as a table's sets (layout.h), and their middlewares become actions (actions.h).
#pragma once

#include "compiler/routes/api.h"

namespace minke::traefik {

// IngressRoute, Middleware and TraefikService, and the rules on both profiles.
routes::Api api();

// Each also reads IngressRoutes. They differ in their provider of Ingresses.
const routes::Controller& controller();
const routes::Controller& for_nginx_annotations();

}  // namespace minke::traefik
