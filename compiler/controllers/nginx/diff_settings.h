// What diff compares as text, beside the table.
#pragma once

#include "compiler/routes/build_table.h"

namespace minke::nginx {

// Whether the table holds all that the annotation does.
bool models_annotation(std::string_view key);

// The keys of the controller's ConfigMap.
void add_settings(std::span<const routes::Declaration* const> declarations,
                  const routes::Catalog& catalog, const routes::TableOptions& options,
                  routes::TableSettings& settings);

}  // namespace minke::nginx
