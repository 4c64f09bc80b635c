// nginx's choice of a location, as an ordered list in which the first match wins.
#pragma once

#include <vector>

#include "compiler/controllers/nginx/actions.h"

namespace minke::nginx {

// One of them matches every path. A path that the controller drops follows the one that it lost to.
std::vector<Route> server_routes(const Server& server, bool catch_all, bool has_certificate,
                                 Actions& actions);

}  // namespace minke::nginx
