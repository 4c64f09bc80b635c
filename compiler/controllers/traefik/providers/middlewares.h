#pragma once

#include "compiler/controllers/traefik/routers.h"

namespace minke::traefik {

inline constexpr std::string_view kOrderSetting = "order of middlewares";

// Adds a step if the middleware rewrites or redirects, and else a setting. The links of a chain are
// the caller's to add. It fails if Traefik cannot make the middleware.
Result<> add_effects(const Middleware& middleware, Router& router);

}  // namespace minke::traefik
