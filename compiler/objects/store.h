#pragma once

#include <map>
#include <memory>
#include <ranges>
#include <vector>

#include "compiler/objects/objects.h"

namespace minke::manifest {

// Objects of every kind, in one list for each.
class Store {
 public:
  using List = std::vector<std::shared_ptr<const Object>>;

  void add(std::shared_ptr<const Object> object);
  void append(const Store& more);

  const List& of_kind(std::string_view kind) const;

  // A range of `const T*`.
  template <typename T>
  auto all() const {
    return of_kind(T::kKind) | std::views::transform([](const auto& object) {
             return static_cast<const T*>(object.get());
           });
  }

  // By the name of their kind.
  std::map<std::string_view, List>& lists() { return lists_; }

  std::vector<const Object*> every_object() const;

 private:
  std::map<std::string_view, List> lists_;
};

}  // namespace minke::manifest
