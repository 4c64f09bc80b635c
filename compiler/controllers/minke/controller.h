// minke's gateway in its default profile: the first path that matches wins.
#pragma once

#include "compiler/routes/controller.h"

namespace minke::own {

const routes::Controller& controller();

// What both of the gateway's profiles make of their objects.
void lower(routes::Lowering& lowering);

}  // namespace minke::own
