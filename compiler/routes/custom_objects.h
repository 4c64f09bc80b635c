// Finds the objects of vendors' kinds that a route or a gateway names, or that attach to one.
#pragma once

#include "compiler/routes/catalog.h"
#include "compiler/routes/settings.h"

namespace minke::routes {

struct AttachedObject {
  const manifest::CustomObject* object = nullptr;
  const manifest::CustomObject::Target* target = nullptr;
};

// Those that name this object.
std::vector<AttachedObject> naming(const Catalog& catalog, std::string_view kind,
                                   std::string_view name_space, std::string_view name);

// Those, and the ones whose selector may take it.
std::vector<AttachedObject> attached_to(const Catalog& catalog, const manifest::Object& object);

// Adds a fingerprint of the custom object or the ConfigMap, if the input has it and diff does not
// compare it anyway. An empty namespace stands for any.
void add_content_of(const Catalog& catalog, std::string_view kind, std::string_view name_space,
                    std::string_view name, Settings& settings);

}  // namespace minke::routes
