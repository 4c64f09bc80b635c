// An API is a few kinds that belong together. Each has a folder under compiler/apis, and a line in
// driver/registry.cc.
#pragma once

#include "compiler/objects/kind.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/status.h"

namespace minke::routes {

struct Api {
  std::vector<manifest::Kind> kinds;
  std::vector<const lint::Rule*> rules;

  // Adds the status of each of its objects that this gateway answers for.
  void (*report_status)(const StatusContext&, std::vector<ObjectStatus>&) = nullptr;
};

// driver/registry.cc defines it.
std::span<const Api> apis();

// For Kind::declare, from a function that takes the kind's own type.
template <typename T, auto kDeclare>
Declaration declare_as(const manifest::Object& object, const Catalog& catalog,
                       const Controller& controller) {
  return kDeclare(static_cast<const T&>(object), catalog, controller);
}

}  // namespace minke::routes
