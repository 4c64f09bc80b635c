// From the controller's servers to a table's sets.
#pragma once

#include "compiler/routes/lowering.h"

namespace minke::nginx {

void lower(routes::Lowering& lowering);

// What the controller passes over, for the user to be told.
std::vector<std::string> left_out(std::span<const routes::Declaration* const> declarations);

}  // namespace minke::nginx
