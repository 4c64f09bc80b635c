// What the controller does for an Ingress that does not ask for it.
#pragma once

#include "compiler/routes/build_table.h"

namespace minke::nginx {

std::vector<routes::Implied> implied_duties(
    std::span<const routes::Declaration* const> declarations, const routes::Catalog& catalog,
    const routes::TableOptions& options);

}  // namespace minke::nginx
