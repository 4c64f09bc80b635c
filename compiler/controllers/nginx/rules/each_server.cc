#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {

void for_each_ingress(const Routing& routing, const IngressVisitor& visit) {
  const GlobalSettings global =
      read_global_settings(routing.declarations, routing.input.catalog, routing.options);
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    if (object.kind == "Ingress" && !object.invalid)
      visit(*declaration, read_settings(object, global), global);
  }
}

void with_configuration(const Routing& routing,
                        const std::function<void(const Configuration&)>& visit) {
  const std::vector<Ingress> ingresses =
      admit(routing.declarations,
            read_global_settings(routing.declarations, routing.input.catalog, routing.options));
  std::vector<const Ingress*> valid;
  for (const Ingress& ingress : ingresses) {
    if (!ingress.object().invalid) valid.push_back(&ingress);
  }
  visit(configure(valid, routing.options.host_owners));
}

void for_each_server(const Routing& routing, const ServerVisitor& visit) {
  with_configuration(routing, [&](const Configuration& configuration) {
    for (const auto& [host, server] : configuration.servers) visit(host, server);
  });
}

std::string server_name(const std::string& host) {
  return host.empty() ? "the catch-all server" : host;
}

}  // namespace minke::nginx
