#include "runtime/proxy/labels.h"

#include <fmt/core.h>

#include <map>

#include "runtime/artifact/details.h"

namespace minke::proxy {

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

std::vector<std::string> listener_labels(const Artifact& artifact) {
  if (!artifact.details) return {};
  std::map<std::string_view, size_t> uses;
  for (const Listener& listener : artifact.details->listeners) ++uses[listener.name];
  std::vector<std::string> labels;
  for (const Listener& listener : artifact.details->listeners) {
    const format::Origin& owner = artifact.origins[listener.origin];
    labels.push_back(uses[listener.name] == 1
                         ? listener.name
                         : fmt::format("{}/{}/{}", artifact.text(owner.name_space),
                                       artifact.text(owner.name), listener.name));
  }
  return labels;
}

}  // namespace minke::proxy
