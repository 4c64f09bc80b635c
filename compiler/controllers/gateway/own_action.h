#pragma once

#include "runtime/model/action.h"

namespace minke::gateway {

// The API server takes any text for a path or a header's value. This makes of an action what
// minke's gateway does with it: a path is escaped, setting Host rewrites the host, and other edits
// of headers that belong to the connection are dropped. What still cannot be sent gets `failure`.
Action as_minke_serves(Action action, uint16_t failure);

}  // namespace minke::gateway
