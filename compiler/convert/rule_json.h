#pragma once

#include "compiler/convert/layout.h"
#include "runtime/base/json_fwd.h"

namespace minke::convert {

// The route's spec.rules. Its backends are those of `table`.
Json rules_json(const PlannedRoute& route, const Table& table);

}  // namespace minke::convert
