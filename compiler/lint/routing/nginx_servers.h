// What the rules on ingress-nginx share.
#pragma once

#include <functional>
#include <string>

#include "compiler/lint/rule.h"
#include "compiler/routes/nginx/servers.h"

namespace minke::lint {

using NginxServerVisitor =
    std::function<void(const std::string& host, const routes::nginx::Server&)>;

// Each server of the controller's configuration. None if another controller serves the gateway.
void for_each_nginx_server(const Gateway& gateway, const NginxServerVisitor& visit);

// The host, or "the catch-all server".
std::string nginx_server_name(const std::string& host);

}  // namespace minke::lint
