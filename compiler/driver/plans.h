// Divides the input into the tables that different gateways would serve, and finds the controller
// of each.
#pragma once

#include "compiler/driver/build.h"

namespace minke::driver {

// One for each class, each Claim and each gateway that an API describes. Classes that the selection
// names share one, if one gateway would serve them. minke's own comes first.
Result<std::vector<routes::TablePlan>> plan_tables(const routes::Catalog& catalog,
                                                   std::span<const routes::Declaration> all,
                                                   const BuildOptions& options);

// What a table's options are, if the command's are these.
routes::TableOptions options_for(const routes::TablePlan& plan, const BuildOptions& options);

}  // namespace minke::driver
