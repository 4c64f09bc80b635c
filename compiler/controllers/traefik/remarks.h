// What a table does not show of Traefik: what it leaves out, and what diff compares as text.
#pragma once

#include "compiler/routes/api.h"

namespace minke::traefik {

std::vector<routes::Remark> remarks(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options);

void add_settings(std::span<const routes::Declaration* const> declarations,
                  const routes::Catalog& catalog, const routes::TableOptions& options,
                  routes::TableSettings& settings);

}  // namespace minke::traefik
