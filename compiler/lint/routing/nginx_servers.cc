#include "compiler/lint/routing/nginx_servers.h"

namespace minke::lint {

void for_each_nginx_server(const Gateway& gateway, const NginxServerVisitor& visit) {
  if (gateway.controller != Controller::kIngressNginx) return;
  const std::vector<routes::nginx::Ingress> ingresses = routes::nginx::admit(gateway.declarations);
  std::vector<const routes::nginx::Ingress*> valid;
  for (const routes::nginx::Ingress& ingress : ingresses) {
    if (!ingress.object().invalid) valid.push_back(&ingress);
  }
  const routes::nginx::Configuration configuration = configure(valid, gateway.options.host_owners);
  for (const auto& [host, server] : configuration.servers) visit(host, server);
}

std::string nginx_server_name(const std::string& host) {
  return host.empty() ? "the catch-all server" : host;
}

}  // namespace minke::lint
