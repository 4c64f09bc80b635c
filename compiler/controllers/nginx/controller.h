// ingress-nginx, as an ordinary Table.
//
// servers.h says what the controller writes into nginx.conf, and server_routes.h turns nginx's
// choice among those locations into routes. So explain, diff and the proofs need no engine of their
// own.
#pragma once

#include "compiler/routes/controller.h"

namespace minke::nginx {

const routes::Controller& controller();

}  // namespace minke::nginx
