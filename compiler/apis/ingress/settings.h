// What Ingresses and their classes say that no table holds, for diff.
#pragma once

#include "compiler/routes/api.h"

namespace minke::ingress {

void add_settings(const routes::Catalog& catalog, const routes::TablePlan& plan, const Table& table,
                  routes::TableSettings& settings);

}  // namespace minke::ingress
