#include "compiler/cluster/redact.h"

#include <algorithm>

#include "compiler/routes/settings.h"
#include "runtime/base/json.h"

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

}  // namespace

bool redact(const Listing& listing, SortedJson& object) {
  const Resource& resource = *listing.resource;
  if (resource.role == Role::kSecret && !reduce_secret(object)) return false;
  if (resource.plural == "configmaps") reduce_config_map(object, listing.is_for_settings);
  if (resource.is_guard) reduce_guard(object);
  if (!resource.vendor.empty()) reduce_vendors_object(resource, object);
  if (resource.plural == "namespaces") keep_only_with_labels(object, {"metadata"});
  return true;
}

}  // namespace minke::cluster
