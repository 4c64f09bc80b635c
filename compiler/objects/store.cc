#include "compiler/objects/store.h"

#include <algorithm>

#include "compiler/objects/kind.h"

namespace minke::manifest {

void Store::add(std::shared_ptr<const Object> object) {
  List& list = lists_[object->type->name];
  list.push_back(std::move(object));
}

void Store::append(const Store& more) {
  for (const auto& [kind, list] : more.lists_)
    std::ranges::copy(list, std::back_inserter(lists_[kind]));
}

const Store::List& Store::of_kind(std::string_view kind) const {
  static const List kNone;
  const auto found = lists_.find(kind);
  return found != lists_.end() ? found->second : kNone;
}

std::vector<const Object*> Store::every_object() const {
  std::vector<const Object*> objects;
  for (const auto& [kind, list] : lists_) {
    for (const auto& object : list) objects.push_back(object.get());
  }
  return objects;
}

}  // namespace minke::manifest
