// What diff compares as text, beside the table.
#pragma once

#include "compiler/routes/api.h"

namespace minke::traefik {

void add_settings(std::span<const routes::Declaration* const> declarations,
                  const routes::Catalog& catalog, const routes::TableOptions& options,
                  routes::TableSettings& settings);

}  // namespace minke::traefik
