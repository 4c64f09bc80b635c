// Other projects' kinds that bear on routes. A kind that minke reads never gets this far.
#pragma once

#include <optional>

#include "compiler/objects/custom_object.h"
#include "compiler/objects/kind.h"
#include "compiler/objects/unread.h"

namespace minke::manifest {

// Empty for a kind that has nothing to do with routes.
std::optional<Unread::Role> foreign_role(TypeName type);

// What the object may restrict access to, if it is a policy that names its targets as Gateway API
// lays down.
std::vector<Unread::Target> guarded_by(const CustomObject& policy);

// The class whose every route the object may guard, though no route names it. Empty if none.
std::string_view class_guarded_by(const Node& object, TypeName type);

// The role of any kind, by what the object attaches to.
std::optional<Unread::Role> role_by_attachment(const Node& object, const CustomObject& custom);

// False for the groups that Kubernetes has built in.
bool is_custom_group(std::string_view api_version);

// Fills in the targets, and what a Certificate asks for.
void read_attachments(const Node& object, CustomObject& custom);

// Why a route has traffic that no table holds, such as a mesh's. Empty if it has none.
std::string_view foreign_parent_of(const Node& route);

}  // namespace minke::manifest
