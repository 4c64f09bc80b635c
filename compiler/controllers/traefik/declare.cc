#include <set>

#include "compiler/controllers/traefik/bounds.h"
#include "compiler/controllers/traefik/objects.h"
#include "compiler/routes/front_ends.h"

namespace minke::traefik {
namespace {

// The hosts that its rules name, and no host if one of them may take any.
std::vector<routes::HostRule> hosts_named_by(const IngressRoute& object) {
  std::vector<routes::HostRule> hosts;
  std::set<std::string> seen;
  for (const IngressRoute::Route& route : object.routes) {
    auto rule = parse_rule(route.match.value, route.syntax == "v2");
    if (!rule) rule = parse_rule(route.match.value, /*is_v2=*/true);
    for (const Term& term : rule.value_or(Rule())) {
      const std::optional<Bounds> bounds = bounds_of(term);
      if (bounds && seen.insert(bounds->host).second)
        hosts.push_back({bounds->host_kind, {bounds->host, route.match.span, route.match.path}});
    }
  }
  return hosts;
}

std::string usual_class_in(const routes::Catalog& catalog) {
  if (catalog.ingress_class(kVendor) != nullptr) return std::string(kVendor);
  for (const auto* described : catalog.all<manifest::IngressClass>()) {
    if (described->controller == kClassController) return described->name.value;
  }
  return std::string(kVendor);
}

}  // namespace

routes::Declaration declare_ingress_route(const IngressRoute& object,
                                          const routes::Catalog& catalog,
                                          const routes::Controller& /*controller*/) {
  routes::Declaration declaration = routes::declare_common(object);
  if (!object.class_name.value.empty()) declaration.written_class = object.class_name;
  if (!declaration.written_class) declaration.class_name = usual_class_in(catalog);
  declaration.hosts = hosts_named_by(object);
  declaration.rule_matches = object.routes.size();
  for (const IngressRoute::Route& route : object.routes) {
    for (const ServiceReference& service : route.services) {
      if (!service.is_traefik_service && !service.name.value.contains('@'))
        declaration.rule_backends.push_back(backend_of(service, object));
    }
  }
  if (!object.secret.value.empty()) declaration.tls.push_back({.secret = object.secret});
  return declaration;
}

routes::BackendRef backend_of(const ServiceReference& service, const manifest::Object& holder) {
  return {.holder = &holder,
          .name_space = service.name_space.empty() ? holder.name_space : service.name_space,
          .name = service.name,
          .port = service.port,
          .port_field = service.port_field};
}

}  // namespace minke::traefik
