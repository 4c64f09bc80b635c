// Joins the status that minke wants to the one that an object has. What other controllers wrote
// stays, in its order, and so does the time of a condition whose status has not changed.
#pragma once

#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/status.h"

namespace minke::gateway {

// For ObjectStatus::merge.
Json merge_status(const Resource& object, const routes::Catalog& catalog,
                  const routes::Selection& selection, Json fields, const Json& present);

}  // namespace minke::gateway
