#include "compiler/routes/declaration.h"

#include <fmt/compile.h>

namespace minke::routes {

Written written_at(const Route& route) {
  return {route.path, {route.place.line, route.place.column, route.place.length}, route.field};
}

std::string BackendRef::key() const {
  return fmt::format(FMT_COMPILE("{}/{}:{}:{}:{}:{}"), name_space, name.value, port.name,
                     port.number, usual_port, external);
}

std::vector<const BackendRef*> Declaration::backends() const {
  std::vector<const BackendRef*> all;
  if (missing_holder) return all;
  for (const PathRule& rule : paths) {
    all.push_back(&rule.backend);
    if (rule.backend.holder != object) break;  // A KongRoute's paths share one.
  }
  if (default_backend) all.push_back(&*default_backend);
  if (stream) all.push_back(&stream->backend);
  for (const BackendRef& ref : rule_backends) all.push_back(&ref);
  return all;
}

}  // namespace minke::routes
