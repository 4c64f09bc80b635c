// The provider kubernetesCRD, which reads IngressRoutes.
#include "compiler/controllers/traefik/providers/references.h"

namespace minke::traefik {
namespace {

// The children of a route choose among its requests, after its middlewares have run.
std::map<std::string, std::string> children_by_parent(const routes::Catalog& catalog) {
  std::map<std::string, std::string> children;
  for (const auto* child : catalog.all<IngressRoute>()) {
    for (const Reference& parent : child->parents) {
      const std::string& name_space =
          parent.name_space.empty() ? child->name_space : parent.name_space;
      children.emplace(name_space + "/" + parent.name.value, child->id());
    }
  }
  return children;
}

Router common_part_of(const IngressRoute& object, uint32_t origin) {
  return {.object = &object,
          .origin = origin,
          .entry_points = object.entry_points,
          .tls = object.has_tls ? Router::Tls::kYes : Router::Tls::kNo};
}

// TLS options are what asks clients for certificates.
void add_tls_settings(const IngressRoute& object, Router& router) {
  if (!object.tls_options.empty())
    router.settings["tls.options"] = {object.tls_options, routes::cause::kAccess, object.id()};
  if (!object.other_tls.empty())
    router.settings["tls"] = {object.other_tls, routes::cause::kCertificate, object.id()};
}

}  // namespace

void add_crd_routers(const Sources& sources, std::vector<Router>& routers) {
  if (sources.catalog.all<IngressRoute>().empty()) return;
  const References references(sources);
  const auto children = children_by_parent(sources.catalog);
  for (uint32_t origin = 0; origin < sources.declarations.size(); ++origin) {
    if (sources.declarations[origin]->object->kind != IngressRoute::kKind) continue;
    const auto& object = static_cast<const IngressRoute&>(*sources.declarations[origin]->object);
    if (!object.parents.empty()) continue;
    const auto child = children.find(object.name_space + "/" + object.name.value);
    for (const IngressRoute::Route& route : object.routes) {
      Router& router = routers.emplace_back(common_part_of(object, origin));
      router.at = route.match;
      router.name = fmt::format(
          "{} for {}", normal_name(object.name_space + "-" + object.name.value), route.match.value);
      router.priority = route.priority;
      router.set_rule(route.match.value, route.syntax.empty() ? sources.options.is_v2_by_default
                                                              : route.syntax == "v2");
      for (const Reference& middleware : route.middlewares)
        references.add_middleware(middleware, object, router);
      References::finish_middlewares(router);
      add_tls_settings(object, router);
      references.add_services(route.services, object, router);
      if (child != children.end()) {
        router.steps.push_back(unknown_step(fmt::format(
            "minke does not follow nested routes, such as those of {}", child->second)));
      } else if (route.services.empty()) {
        router.remove("it has no services", route.match);
      }
    }
  }
}

}  // namespace minke::traefik
