// Other projects' kinds that bear on routes. A kind that minke reads never gets this far.
#pragma once

#include <optional>

#include "compiler/objects/kind.h"
#include "compiler/objects/unread.h"

namespace minke::manifest {

// Empty for a kind that has nothing to do with routes.
std::optional<Unread::Role> foreign_role(TypeName type);

// What the object may restrict access to, if it is a policy that names its targets as Gateway API
// lays down.
std::vector<Unread::Target> guarded_by(const Node& object, std::string_view kind,
                                       std::string_view name_space);

// Whether the object is a route for a Service's traffic within a mesh.
bool is_mesh_route(const Node& object);

}  // namespace minke::manifest
