// The controller that any conformant implementation of Gateway API is.
#pragma once

#include "compiler/routes/api.h"

namespace minke::gateway {

// Gives the API one table for each Gateway.
routes::Api with_tables(routes::Api api);

}  // namespace minke::gateway
