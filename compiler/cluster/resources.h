// The kinds that minke reads from a cluster, as its API names them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/objects/kind.h"

namespace minke::cluster {

using manifest::Role;

struct Resource {
  std::string_view kind;
  std::string_view group;
  std::string_view version;
  std::string_view plural;
  Role role;
  bool is_crd;       // Then it may be absent, or come later.
  bool is_followed;  // Every reading has it. The others are for Gateway API, a vendor, or a name.
  bool is_guard =
      false;  // Another project's policy, which may restrict access to a Gateway's routes.
  std::string_view vendor;     // As Kind::vendor.
  bool is_discovered = false;  // Only the server named it, so it is not among resources().

  bool is_gateway_api() const { return group == "gateway.networking.k8s.io"; }
  // The same kind in each version that a server may have, the newest first.
  std::vector<const Resource*> versions() const;
  std::string api_version() const;
  std::string full_name() const;                        // "ingresses.networking.k8s.io"
  std::string group_path() const;                       // "/apis/networking.k8s.io/v1"
  std::string path(std::string_view name_space) const;  // Of its objects there, or everywhere.
};

// In the order of a dump: by role, and then as the registry lists them.
const std::vector<Resource>& resources();

// Null if no cluster serves it.
const Resource* find_resource(std::string_view api_version, std::string_view kind);

}  // namespace minke::cluster
