#pragma once

#include "compiler/routes/api.h"

namespace minke::gateway {

// One team holds the Gateway, and others the routes. This adds what `own` sets for the objects that
// neither input has: listeners, grants and policies for others' routes, and the way in which its
// routes name another's Gateway.
void add_settings_beyond(const routes::Catalog& own, const routes::Catalog& other,
                         const routes::Selection& selection, routes::Settings& settings);

}  // namespace minke::gateway
