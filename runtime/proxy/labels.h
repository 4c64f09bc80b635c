// How reports name the parts of a table.
#pragma once

#include <string>
#include <vector>

#include "runtime/artifact/artifact.h"

namespace minke::proxy {

// "Ingress/shop/api".
std::string object_label(const Artifact& artifact, uint32_t origin);
// "shop/api:8000".
std::string backend_label(const Artifact& artifact, const format::Backend& backend);

// For each listener its name or, if a ListenerSet has repeated that, "NAMESPACE/OWNER/NAME".
std::vector<std::string> listener_labels(const Artifact& artifact);

}  // namespace minke::proxy
