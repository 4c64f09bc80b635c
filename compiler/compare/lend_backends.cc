#include "compiler/compare/lend_backends.h"

#include <algorithm>
#include <set>

#include "compiler/routes/api.h"

namespace minke::compare {

bool lend_backends(const driver::Declared& before, manifest::Manifests& after) {
  const auto has_class = [](const manifest::Object* object) {
    return object->type->declare != nullptr && routes::is_served_by_class(*object);
  };
  const manifest::Manifests& lender = before.catalog->objects();
  if (std::ranges::none_of(before.declarations, has_class, &routes::Declaration::object) ||
      !manifest::has_routing_objects(after) ||
      std::ranges::any_of(after.store.every_object(), has_class)) {
    return false;
  }
  const bool lacks_services = after.store.all<manifest::Service>().empty();
  const bool lacks_secrets = after.store.all<manifest::Secret>().empty();
  bool is_lent = false;
  for (const manifest::Kind& kind : manifest::kinds()) {
    const bool is_lacking = kind.role == manifest::Role::kBackend
                                ? lacks_services && after.store.of_kind(kind.name).empty()
                                : kind.role == manifest::Role::kSecret && lacks_secrets;
    for (const auto& object : lender.store.of_kind(is_lacking ? kind.name : "")) {
      after.store.add(object);
      is_lent = true;
    }
  }
  if (lacks_services) std::ranges::copy(lender.promises, std::back_inserter(after.promises));
  // The old side takes a Service that its files lack to be there, and so must the new.
  std::set<std::pair<std::string, std::string>> absent;
  for (const routes::Declaration& declaration : before.declarations) {
    if (before.catalog->is_whole() || after.store.all<manifest::Service>().empty()) break;
    for (const routes::BackendRef* ref : declaration.backends()) {
      if (before.catalog->service(ref->name_space, ref->name.value) == nullptr)
        absent.emplace(ref->name_space, ref->name.value);
    }
  }
  for (const auto& [name_space, name] : absent)
    after.promises.push_back({std::string(manifest::Service::kKind), name_space, name});
  return is_lent;
}

}  // namespace minke::compare
