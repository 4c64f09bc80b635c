#include <algorithm>

#include "compiler/objects/core.h"

namespace minke::manifest {
namespace {

// Dashboards, scripts and other programs' files are large, and nothing here reads them.
bool is_worth_keeping(std::string_view key) {
  return !key.contains('.') || key.ends_with(".crt") || key.ends_with(".ca") ||
         key.ends_with(".pem");
}

}  // namespace

const Entry* ConfigMap::find(std::string_view key) const {
  const auto found =
      std::ranges::find_if(data, [&](const Entry& entry) { return entry.key.value == key; });
  return found != data.end() ? &*found : nullptr;
}

Shape config_map_shape() { return kAny; }

void read_config_map(const Field& root, ConfigMap& map) {
  map.annotations.clear();
  for (const Field& entry : root["data"].entries()) {
    if (is_worth_keeping(entry.node().key)) map.data.push_back({entry.key(), entry.text()});
  }
}

}  // namespace minke::manifest
