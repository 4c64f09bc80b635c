// What the rules on ingress-nginx share.
#pragma once

#include <functional>
#include <string>

#include "compiler/controllers/nginx/servers.h"
#include "compiler/lint/rule.h"

namespace minke::nginx {

using namespace lint;  // This folder holds nothing but rules.

using ServerVisitor = std::function<void(const std::string& host, const Server&)>;

// Each server of the controller's configuration.
void for_each_server(const Routing& routing, const ServerVisitor& visit);

// The host, or "the catch-all server".
std::string server_name(const std::string& host);

}  // namespace minke::nginx
