// How reports name the parts of a table with listeners.
#pragma once

#include <string>
#include <vector>

#include "runtime/artifact/artifact.h"
#include "runtime/base/hash.h"

namespace minke::proxy {

// For each listener its name or, if a ListenerSet has repeated that, "NAMESPACE/OWNER/NAME".
std::vector<std::string> listener_labels(const Artifact& artifact);

// A written route is served on each of its listeners. `listener` is empty if the table has none.
inline uint64_t route_id_on(std::string_view listener, uint64_t route_id) {
  return listener.empty() ? route_id : hash64(listener, route_id);
}

}  // namespace minke::proxy
