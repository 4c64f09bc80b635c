// What users are told beside a table.
#pragma once

#include "compiler/routes/build_table.h"

namespace minke::nginx {

// What the controller passes over, and where its settings come from.
std::vector<routes::Remark> remarks(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options);

}  // namespace minke::nginx
