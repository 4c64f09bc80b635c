#include "runtime/proxy/loaded_table.h"

namespace minke::proxy {

Result<std::shared_ptr<const LoadedTable>> LoadedTable::create(
    std::shared_ptr<const Artifact> artifact, MatcherKind matcher, std::string path) {
  auto router = Router::create(std::move(artifact), matcher);
  if (!router) return fail("cannot load {}: {}", path, router.error());
  RouteIndex index((*router)->artifact());
  LoadedTable table{std::move(*router), std::move(index), std::move(path),
                    std::chrono::system_clock::now()};
  for (const format::Stream& stream : table.artifact().streams) {
    if (stream.mode == StreamMode::kTcp) {
      table.streams_by_port.emplace(stream.port, &stream);
    } else {
      table.streams_by_name.emplace(table.artifact().text(stream.host), &stream);
    }
  }
  return std::make_shared<const LoadedTable>(std::move(table));
}

}  // namespace minke::proxy
