// From the controller's servers to a table's sets.
#pragma once

#include "compiler/routes/lowering.h"

namespace minke::nginx {

void lower(routes::Lowering& lowering);

}  // namespace minke::nginx
