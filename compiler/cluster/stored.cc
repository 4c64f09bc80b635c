#include "compiler/cluster/stored.h"

#include "compiler/cluster/redact.h"
#include "runtime/base/json.h"
#include "runtime/base/limits.h"

namespace minke::cluster {
namespace {

void drop_bookkeeping(const Resource& resource, SortedJson& metadata) {
  for (const char* key : {"managedFields", "resourceVersion", "selfLink"}) metadata.erase(key);
  // Gateway API's conditions say which generation they are about.
  if (!resource.is_gateway_api()) metadata.erase("generation");
  SortedJson& annotations = metadata["annotations"];
  if (annotations.is_object()) {
    annotations.erase("kubectl.kubernetes.io/last-applied-configuration");
    annotations.erase("endpoints.kubernetes.io/last-change-trigger-time");
  }
  if (annotations.empty()) metadata.erase("annotations");
}

bool nests_deeper(const SortedJson& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 || std::ranges::any_of(value, [&](const SortedJson& child) {
           return nests_deeper(child, levels - 1);
         });
}

// Findings quote single lines, so what people write is indented. Not so what the reader will refuse
// for its depth, since indentation grows with the square of that.
std::string source_text(const Resource& resource, const SortedJson& object) {
  const bool is_bulk = resource.kind.starts_with("Endpoint") || nests_deeper(object, kMaxNesting);
  return object.dump(is_bulk ? -1 : 2);
}

std::string source_name(const Key& key) {
  return fmt::format("<cluster>/{}/{}{}{}", key.resource->kind, key.name_space,
                     key.name_space.empty() ? "" : "/", key.name);
}

}  // namespace

Key key_of(const manifest::Object& object) {
  return {find_resource(object.api_version.value, object.kind), object.name_space,
          object.name.value};
}

void Stored::parse(const Stored* before) {
  if (!source) return;
  if (before != nullptr && before->source->text() == source->text()) {
    source = before->source;
    parsed = before->parsed;
  } else {
    parsed = std::make_shared<const manifest::Manifests>(
        manifest::read_source(source, {.from_cluster = true}));
  }
}

std::optional<Stored> to_stored(const Listing& listing, SortedJson object) {
  const Resource& resource = *listing.resource;
  Stored stored{.key = {&resource, string_at(object, "/metadata/namespace"),
                        string_at(object, "/metadata/name")},
                .version = string_at(object, "/metadata/resourceVersion")};
  if (stored.key.name.empty()) return std::nullopt;
  if (!redact(listing, object)) return stored;
  if (object.contains("status")) stored.status = object["status"].dump();
  object.erase("status");
  drop_bookkeeping(resource, object["metadata"]);
  // The items of a list of built-in objects lack these.
  object["apiVersion"] = resource.api_version();
  object["kind"] = resource.kind;
  stored.source =
      std::make_shared<const Source>(source_name(stored.key), source_text(resource, object));
  return stored;
}

std::string string_at(const SortedJson& value, const char* pointer) {
  const SortedJson::json_pointer path(pointer);
  return value.contains(path) && value[path].is_string() ? value[path].get<std::string>() : "";
}

}  // namespace minke::cluster
