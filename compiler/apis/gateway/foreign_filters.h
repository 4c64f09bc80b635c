// Other projects' ways to restrict access to a route. minke enforces none, so it never serves past
// one.
#pragma once

#include "compiler/apis/gateway/objects.h"

namespace minke::gateway {

// The first filter, of the rule or of one of its backends, that is not a standard one. Null if
// none.
const Filter* foreign_filter(const RouteRule& rule);

// "Middleware.traefik.io shop/auth"
std::string name_of_foreign(const Filter& filter);

}  // namespace minke::gateway
