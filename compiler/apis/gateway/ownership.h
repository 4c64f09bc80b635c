// Which Gateways are minke's, and which entries of a status belong to the one that a sync serves.
#pragma once

#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/catalog.h"
#include "compiler/routes/selection.h"

namespace minke::gateway {

// `name` is "NAMESPACE/NAME". Empty if minke may serve that Gateway.
std::string why_not_own(const routes::Catalog& catalog, std::string_view name);

// Whether an entry with minke's controllerName and this parent is for the sync of `selection` to
// write or remove. Every Gateway has a sync of its own, and they all have that controllerName.
bool answers_for(const Reference& parent, const routes::Catalog& catalog,
                 const routes::Selection& selection);

}  // namespace minke::gateway
