// Vendors' policies attach to an object by its name or its labels. So a request that moves to
// another route, or whose route is renamed, may lose one.
#pragma once

#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/catalog.h"

namespace minke::gateway {

// Those of the whole object and of its rule or listener `section`: "SecurityPolicy shop/login".
std::vector<std::string> policies_of(const routes::Catalog& catalog, const Resource& object,
                                     std::string_view section);

}  // namespace minke::gateway
