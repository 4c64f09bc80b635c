#include "compiler/objects/content_hash.h"

#include "compiler/objects/metadata.h"
#include "runtime/base/hash.h"

namespace minke::manifest {
namespace {

uint64_t mix(uint64_t value, uint64_t seed) {
  return hash64({reinterpret_cast<const char*>(&value), sizeof value}, seed);
}

// A map's entries are added up, so that their order does not count. Nor does one that is empty.
uint64_t hash_node(const Node& node) {
  auto hash = static_cast<uint64_t>(node.type);
  if (node.is(NodeType::kString) || node.is(NodeType::kFloat)) return hash64(node.text, hash);
  if (!node.is(NodeType::kMap)) {
    for (const Node& element : node.children) hash = mix(hash_node(element), hash);
    return mix(node.integer, hash);
  }
  for (const Node& entry : node.children) {
    if (!entry.is(NodeType::kNull)) hash += hash64(entry.key, hash_node(entry));
  }
  return hash;
}

bool names_version(std::string_view key) {
  return key == "app.kubernetes.io/version" || key == "helm.sh/chart" || key == "chart";
}

uint64_t hash_metadata(const Node& metadata, bool with_versions = true) {
  uint64_t hash = hash64(metadata.string_at("name"), hash64(metadata.string_at("type")));
  for (const std::string_view key : {"labels", "annotations"}) {
    const Node* map = metadata.find(key);
    for (const Node& entry : map ? map->children : std::span<const Node>()) {
      if (entry.key == kLastApplied || (!with_versions && names_version(entry.key))) continue;
      hash += hash64(entry.key, hash64(key, hash_node(entry)));
    }
  }
  return hash;
}

}  // namespace

uint64_t hash_unversioned(const Node& object) {
  uint64_t hash = hash_content(object);
  const Node* metadata = object.find("metadata");
  if (metadata == nullptr) return hash;
  return hash - hash64("metadata", hash_metadata(*metadata)) + hash_metadata(*metadata, false);
}

uint64_t hash_content(const Node& object) {
  uint64_t hash = 0;
  for (const Node& entry : object.children) {
    if (entry.key == "status" || entry.key == "kind" || entry.key == "apiVersion") continue;
    hash += hash64(entry.key, entry.key == "metadata" ? hash_metadata(entry) : hash_node(entry));
  }
  return hash;
}

}  // namespace minke::manifest
