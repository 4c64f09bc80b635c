#pragma once

#include <string_view>
#include <vector>

#include "compiler/controllers/nginx/servers.h"

namespace minke::nginx {

// What in this server makes nginx refuse the whole configuration.
std::vector<Refusal> find_refusals(std::string_view host, const Server& server);

}  // namespace minke::nginx
