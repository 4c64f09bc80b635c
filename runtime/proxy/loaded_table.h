#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/base/hash.h"
#include "runtime/router/router.h"

namespace minke::proxy {

// An artifact, ready to serve. It never changes, and every worker shares it.
struct LoadedTable {
  static Result<std::shared_ptr<const LoadedTable>> create(std::shared_ptr<const Artifact> artifact,
                                                           MatcherKind matcher, std::string path);

  const Artifact& artifact() const { return router->artifact(); }

  std::shared_ptr<const Router> router;
  std::string path;
  std::chrono::system_clock::time_point loaded_at;
  std::map<std::string_view, const format::Stream*> streams_by_name;
  std::map<uint16_t, const format::Stream*> streams_by_port;
};

// "Ingress/shop/api".
std::string object_label(const Artifact& artifact, uint32_t origin);
// "shop/api:8000".
std::string backend_label(const Artifact& artifact, const format::Backend& backend);

// What a route is known by from one table to the next. `object` is its object's label.
inline uint64_t route_id(std::string_view object, std::string_view host, std::string_view field,
                         std::string_view path) {
  return hash_of_parts({object, host, field, path});
}

}  // namespace minke::proxy
