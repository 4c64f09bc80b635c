#include "compiler/cluster/stored.h"

#include "compiler/routes/settings.h"
#include "runtime/base/json.h"
#include "runtime/base/limits.h"

namespace minke::cluster {
namespace {

// Leaves only these members of an object.
void keep_only(SortedJson& value, std::initializer_list<const char*> keys) {
  SortedJson kept = SortedJson::object();
  for (const char* key : keys) {
    if (value.contains(key)) kept[key] = std::move(value[key]);
  }
  value = std::move(kept);
}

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

// Deployment tools copy whole objects into annotations, so none is kept.
void keep_only_with_labels(SortedJson& object, std::initializer_list<const char*> keys) {
  keep_only(object, keys);
  keep_only(object["metadata"], {"name", "namespace", "uid", "creationTimestamp", "labels"});
}

// A key with a dot names a file, and is no setting.
void reduce_config_map(SortedJson& map, bool keeps_settings) {
  keep_only_with_labels(map, {"metadata", "data"});
  SortedJson kept = SortedJson::object();
  for (const auto& [key, value] : map["data"].items()) {
    if (!value.is_string() || (key != "ca.crt" && (!keeps_settings || key.contains('.')))) continue;
    const auto& text = value.get_ref<const std::string&>();
    kept[key] = routes::is_secret_setting(key)
                    ? std::string(routes::kValueRemoved) + routes::secret_fingerprint(text)
                    : text;
  }
  map["data"] = std::move(kept);
}

// Only its targets matter. They lose their namespace, so that no tenant can close another's routes.
void reduce_guard(SortedJson& policy) {
  keep_only_with_labels(policy, {"metadata", "spec"});
  keep_only(policy["spec"], {"targetRef", "targetRefs", "targetSelectors"});
  const auto reduce_target = [](SortedJson& one) { keep_only(one, {"group", "kind", "name"}); };
  for (SortedJson& targets : policy["spec"]) {
    if (targets.is_array()) {
      for (SortedJson& target : targets) reduce_target(target);
    } else {
      reduce_target(targets);
    }
  }
}

// False if it has nothing to do with TLS.
bool reduce_secret(SortedJson& secret) {
  keep_only_with_labels(secret, {"metadata", "type", "data"});
  keep_only(secret["data"], {"tls.crt", "tls.key", "ca.crt"});
  return !secret["data"].empty();
}

bool nests_deeper(const SortedJson& value, int levels) {
  if (!value.is_structured()) return false;
  return levels == 0 || std::ranges::any_of(value, [&](const SortedJson& child) {
           return nests_deeper(child, levels - 1);
         });
}

// It is a loop, since the depth has not been checked yet.
void replace_strings_by_fingerprints(SortedJson& root) {
  for (std::vector<SortedJson*> left = {&root}; !left.empty();) {
    SortedJson& value = *left.back();
    left.pop_back();
    if (value.is_string()) {
      value = std::string(routes::kValueRemoved) +
              routes::secret_fingerprint(value.get_ref<const std::string&>());
    } else if (value.is_structured()) {
      for (SortedJson& child : value) left.push_back(&child);
    }
  }
}

const manifest::Shape* member_of(const manifest::Shape& shape, std::string_view name) {
  const auto found = std::ranges::find(shape.members, name, &manifest::Shape::Member::name);
  return found != shape.members.end() ? &found->shape : nullptr;
}

// In what a vendor's routes refer to, a part of the spec that the shape does not name may hold a
// token. The same goes for that kind in the vendor's older group.
void reduce_vendors_object(const Resource& resource, SortedJson& object) {
  const manifest::KindVersion type = manifest::find_current_version(resource.kind);
  if (!type || type.kind->vendor != resource.vendor || type.kind->declare != nullptr) return;
  const manifest::Shape* spec = member_of(type.version->shape(), "spec");
  if (!object.contains("spec")) return;
  bool may_hold_token = false;
  for (const auto& [key, value] : object["spec"].items()) {
    if (spec != nullptr && member_of(*spec, key) != nullptr) continue;
    replace_strings_by_fingerprints(value);
    may_hold_token = true;
  }
  if (may_hold_token) keep_only_with_labels(object, {"metadata", "spec"});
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
  if (resource.role == Role::kSecret && !reduce_secret(object)) return stored;
  if (resource.plural == "configmaps") reduce_config_map(object, listing.is_for_settings);
  if (resource.is_guard) reduce_guard(object);
  if (!resource.vendor.empty()) reduce_vendors_object(resource, object);
  if (resource.plural == "namespaces") keep_only_with_labels(object, {"metadata"});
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
