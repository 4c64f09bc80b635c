// What the rules on ingress-nginx share.
#pragma once

#include <functional>
#include <string>

#include "compiler/controllers/nginx/servers.h"
#include "compiler/lint/rule.h"

namespace minke::nginx {

using namespace lint;  // This folder holds nothing but rules.

using ServerVisitor = std::function<void(const std::string& host, const Server&)>;

using IngressVisitor =
    std::function<void(const routes::Declaration&, const Settings&, const GlobalSettings&)>;

// Each Ingress that the API server accepts, even if the controller drops it.
void for_each_ingress(const Routing& routing, const IngressVisitor& visit);

void with_configuration(const Routing& routing,
                        const std::function<void(const Configuration&)>& visit);

// Each server of the controller's configuration.
void for_each_server(const Routing& routing, const ServerVisitor& visit);

// The host, or "the catch-all server".
std::string server_name(const std::string& host);

}  // namespace minke::nginx
