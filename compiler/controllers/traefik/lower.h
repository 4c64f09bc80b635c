#pragma once

#include "compiler/controllers/traefik/layout.h"
#include "compiler/routes/lowering.h"

namespace minke::traefik {

void lower(routes::Lowering& lowering);

// Says between what the tie is.
std::string describe(const Tie& tie, const HostSlots& set);

}  // namespace minke::traefik
