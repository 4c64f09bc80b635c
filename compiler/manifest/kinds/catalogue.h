// The kinds that minke reads.
#pragma once

#include <string_view>

#include "compiler/manifest/kinds/shape.h"
#include "compiler/manifest/manifests.h"

namespace minke::manifest {

struct TypeName {
  std::string_view api_version;
  std::string_view kind;
};

struct Kind {
  TypeName name;
  const Shape& (*shape)();
  Object& (*add)(Manifests&);
  void (*read)(const Field&, Object&);
  Coverage coverage = Coverage::kComplete;
  std::string_view removed_in;  // The release of Kubernetes that stopped serving it.

  bool is_namespaced() const { return name.kind != "IngressClass" && name.kind != "Claim"; }
};

// Each of these gives null if there is none.
const Kind* find_kind(TypeName type);
const Kind* find_current_version(std::string_view kind);
// The kind that was most likely meant.
const Kind* find_near_miss(TypeName type);

}  // namespace minke::manifest
