#include "runtime/admin/debug_table.h"

#include "runtime/artifact/decode.h"
#include "runtime/base/text.h"
#include "runtime/proxy/loaded_table.h"

namespace minke::admin {

DebugTable::DebugTable(const Artifact& artifact)
    : hash(artifact.hash()), table(decode_table(artifact)), explainer(table) {
  routes.reserve(table.route_count());
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) {
      const std::string object = table.origins[route.origin].id();
      const Backend* target = table.backend_of(route);
      const std::string backend = target != nullptr ? target->id() : "";
      // With no space after the host, a pasted "shop.example.com/cart" is found.
      const std::string words =
          fmt::format("{}{} {} {} {} {} {}", set.host, route.path, name_of(route.pattern.kind),
                      join(methods_of(route.conditions), " "), object, backend, table.where(route));
      routes.push_back({&set, &route, proxy::route_id(object, set.host, route.field, route.path),
                        to_lower(words)});
    }
  }
  for (const Backend& backend : table.backends) {
    std::string words = backend.id();
    for (const HostPort& endpoint : backend.endpoints) words += " " + to_string(endpoint);
    backend_words.push_back(to_lower(words));
  }
}

}  // namespace minke::admin
