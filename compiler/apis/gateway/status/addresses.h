#pragma once

#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/status.h"

namespace minke::gateway {

// Adds the addresses to the rest of a Gateway's status, whose second condition is Programmed.
Json with_addresses(Json status, const Gateway& gateway, routes::Addresses published,
                    bool is_awaited);

}  // namespace minke::gateway
