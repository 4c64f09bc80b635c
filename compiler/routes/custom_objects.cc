#include "compiler/routes/custom_objects.h"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/base/hash.h"

namespace minke::routes {
namespace {

using manifest::CustomObject;

// Of an object that is there twice, as after --onto, the last one counts.
struct CustomIndex {
  using Name = std::tuple<std::string_view, std::string_view, std::string_view>;

  explicit CustomIndex(const Catalog& catalog) {
    for (const CustomObject& object : catalog.objects().custom)
      by_name[{object.kind, object.name, object.name_space}] = &object;
    for (const auto& [name, object] : by_name) {
      for (const CustomObject::Target& target : object->targets)
        by_target[{target.kind, target.name, target.name_space}].push_back({object, &target});
    }
  }

  // Both by kind, name and namespace.
  std::map<Name, const CustomObject*> by_name;
  std::map<Name, std::vector<AttachedObject>> by_target;
};

}  // namespace

std::vector<AttachedObject> naming(const Catalog& catalog, std::string_view kind,
                                   std::string_view name_space, std::string_view name) {
  if (catalog.objects().custom.empty()) return {};
  const auto& by_target = catalog.derived<CustomIndex>().by_target;
  const auto found = by_target.find({kind, name, name_space});
  return found != by_target.end() ? found->second : std::vector<AttachedObject>();
}

std::vector<AttachedObject> attached_to(const Catalog& catalog, const manifest::Object& object) {
  auto attached = naming(catalog, object.kind, object.name_space, object.name.value);
  const auto has_label = [&](const auto& wanted) {
    const manifest::Entry* label = object.label(wanted.first);
    return label != nullptr && label->value.value == wanted.second;
  };
  for (const AttachedObject& one : naming(catalog, object.kind, object.name_space, "")) {
    if (std::ranges::all_of(one.target->labels, has_label)) attached.push_back(one);
  }
  return attached;
}

void add_content_of(const Catalog& catalog, std::string_view kind, std::string_view name_space,
                    std::string_view name, Settings& settings) {
  const auto add = [&](const std::string& id, uint64_t hash) {
    settings["content of " + id] = {fmt::format("{:016x}", hash), cause::kSetting, id};
  };
  if (kind == manifest::ConfigMap::kKind) {
    const auto* map = catalog.find<manifest::ConfigMap>(name_space, name);
    if (map == nullptr) return;
    uint64_t hash = 0;
    for (const auto& [key, value] : map->data) hash += hash_of_parts({key.value, value.value});
    return add(map->id(), hash);
  }
  const auto& by_name = catalog.derived<CustomIndex>().by_name;
  for (auto at = by_name.lower_bound({kind, name, name_space}); at != by_name.end(); ++at) {
    const CustomObject& object = *at->second;
    if (object.kind != kind || object.name != name ||
        (!name_space.empty() && object.name_space != name_space)) {
      return;
    }
    if (!object.is_unread) add(object.id(), object.hash);
  }
}

}  // namespace minke::routes
