#include "compiler/controllers/traefik/needs.h"

#include <map>

#include "compiler/controllers/traefik/objects.h"
#include "compiler/controllers/traefik/routers.h"

namespace minke::traefik {

void add_service_needs(const manifest::Store& store, std::set<manifest::Need>& needs) {
  std::multimap<std::string, const TraefikService*> unreached;
  for (const auto* one : store.all<TraefikService>())
    unreached.emplace(normal_name(one->name_space + "-" + one->name.value), one);
  std::vector<const TraefikService*> reached;
  const auto follow = [&](const ServiceReference& service, const manifest::Object& holder) {
    const std::string& name = service.name.value;
    const std::string& name_space =
        service.name_space.empty() ? holder.name_space : service.name_space;
    if (!service.is_traefik_service) {
      needs.insert({.kind = std::string(manifest::Service::kKind), .name_space = name_space});
      return;
    }
    const auto [first, last] = unreached.equal_range(
        name.contains('@') ? name.substr(0, name.find('@')) : normal_name(name_space + "-" + name));
    for (auto one = first; one != last; ++one) reached.push_back(one->second);
    unreached.erase(first, last);
  };
  for (const auto* object : store.all<IngressRoute>()) {
    for (const IngressRoute::Route& route : object->routes) {
      for (const ServiceReference& service : route.services) {
        if (service.is_traefik_service) follow(service, *object);
      }
    }
  }
  while (!reached.empty()) {
    const TraefikService& holder = *reached.back();
    reached.pop_back();
    for (const ServiceReference& service : holder.weighted) follow(service, holder);
    for (const ServiceReference& service : holder.others) follow(service, holder);
  }
}

}  // namespace minke::traefik
