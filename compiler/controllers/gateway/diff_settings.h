#pragma once

#include "compiler/routes/api.h"

namespace minke::gateway {

// What a Gateway's table does not say as routes: its class, its addresses, vendors' options and
// parameters, and the certificates of the CAs that it trusts.
void add_settings(const routes::Catalog& catalog, const routes::TablePlan& plan, const Table& table,
                  routes::TableSettings& settings);

}  // namespace minke::gateway
