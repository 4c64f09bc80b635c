// What users are told beside a table: the routers and objects that Traefik leaves out.
#pragma once

#include "compiler/routes/api.h"

namespace minke::traefik {

std::vector<routes::Remark> remarks(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options);

}  // namespace minke::traefik
