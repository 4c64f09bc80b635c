#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {

void for_each_server(const Routing& routing, const ServerVisitor& visit) {
  const std::vector<Ingress> ingresses = admit(routing.declarations);
  std::vector<const Ingress*> valid;
  for (const Ingress& ingress : ingresses) {
    if (!ingress.object().invalid) valid.push_back(&ingress);
  }
  const Configuration configuration = configure(valid, routing.options.host_owners);
  for (const auto& [host, server] : configuration.servers) visit(host, server);
}

std::string server_name(const std::string& host) {
  return host.empty() ? "the catch-all server" : host;
}

}  // namespace minke::nginx
