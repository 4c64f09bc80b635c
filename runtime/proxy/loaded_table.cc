#include "runtime/proxy/loaded_table.h"

namespace minke::proxy {

Result<std::shared_ptr<const LoadedTable>> LoadedTable::create(
    std::shared_ptr<const Artifact> artifact, MatcherKind matcher, std::string path) {
  auto router = Router::create(std::move(artifact), matcher);
  if (!router) return fail("cannot load {}: {}", path, router.error());
  LoadedTable table{std::move(*router), std::move(path), std::chrono::system_clock::now()};
  for (const format::Stream& stream : table.artifact().streams) {
    if (stream.mode == StreamMode::kTcp) {
      table.streams_by_port.emplace(stream.port, &stream);
    } else {
      table.streams_by_name.emplace(table.artifact().text(stream.host), &stream);
    }
  }
  return std::make_shared<const LoadedTable>(std::move(table));
}

std::string object_label(const Artifact& artifact, uint32_t origin) {
  const format::Origin& object = artifact.origins[origin];
  return fmt::format("{}/{}/{}", artifact.text(object.kind), artifact.text(object.name_space),
                     artifact.text(object.name));
}

std::string backend_label(const Artifact& artifact, const format::Backend& backend) {
  const std::string_view port = artifact.text(backend.port);
  return fmt::format("{}/{}{}{}", artifact.text(backend.name_space), artifact.text(backend.name),
                     port.empty() ? "" : ":", port);
}

}  // namespace minke::proxy
