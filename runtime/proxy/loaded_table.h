#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/proxy/route_index.h"
#include "runtime/router/router.h"

namespace minke::proxy {

// An artifact, ready to serve. It never changes, and every worker shares it.
struct LoadedTable {
  static Result<std::shared_ptr<const LoadedTable>> create(std::shared_ptr<const Artifact> artifact,
                                                           MatcherKind matcher, std::string path);

  const Artifact& artifact() const { return router->artifact(); }

  std::shared_ptr<const Router> router;
  RouteIndex index;
  std::string path;
  std::chrono::system_clock::time_point loaded_at;
  std::map<std::string_view, const format::Stream*> streams_by_name;
  std::map<uint16_t, const format::Stream*> streams_by_port;
};

}  // namespace minke::proxy
