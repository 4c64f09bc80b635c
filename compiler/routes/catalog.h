#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <typeindex>
#include <utility>
#include <vector>

#include "compiler/objects/manifests.h"

namespace minke::routes {

// A cluster or a dump of one: what it lacks does not exist. Files may be only a part.
bool is_whole(const manifest::Manifests& objects);

// The input's objects by name, each once. Of an object's copies it keeps the first by file and
// line, so the order of reading does not matter.
class Catalog {
 public:
  struct Duplicate {
    const manifest::Object* kept = nullptr;
    const manifest::Object* copy = nullptr;
  };

  explicit Catalog(manifest::Manifests input);

  // Each kind is sorted by namespace and name.
  const manifest::Manifests& objects() const { return objects_; }
  const std::vector<Duplicate>& duplicates() const { return duplicates_; }

  // A range of `const T*`.
  template <typename T>
  auto all() const {
    return objects_.store.all<T>();
  }

  // These give null if there is no such object. A kind that has no namespace takes an empty one.
  const manifest::Object* find(std::string_view kind, std::string_view name_space,
                               std::string_view name) const;
  template <typename T>
  const T* find(std::string_view name_space, std::string_view name) const {
    return static_cast<const T*>(find(T::kKind, name_space, name));
  }
  const manifest::Service* service(std::string_view name_space, std::string_view name) const;
  const manifest::Endpoints* endpoints(std::string_view name_space, std::string_view name) const;
  const manifest::Secret* secret(std::string_view name_space, std::string_view name) const;

  const manifest::IngressClass* ingress_class(std::string_view name) const;
  const manifest::Claim* claim(std::string_view name) const;
  std::span<const manifest::EndpointSlice* const> slices(const manifest::Service& service) const;

  // The class of an object that names none. Null if the input marks no default.
  const manifest::IngressClass* default_class() const { return default_class_; }

  bool is_whole() const { return whole_; }

  // What an API works out from the whole catalog, made when it is first asked for. Not safe to
  // call from several threads.
  template <typename T>
  const T& derived() const {
    std::shared_ptr<const void>& kept = derived_[typeid(T)];
    if (!kept) kept = std::make_shared<const T>(*this);
    return *static_cast<const T*>(kept.get());
  }

 private:
  manifest::Manifests objects_;
  manifest::Store::List copies_;
  std::vector<Duplicate> duplicates_;
  std::map<std::pair<std::string_view, std::string_view>,
           std::vector<const manifest::EndpointSlice*>>
      slices_;
  const manifest::IngressClass* default_class_ = nullptr;
  bool whole_ = false;
  mutable std::map<std::type_index, std::shared_ptr<const void>> derived_;
};

// `input` laid over `base`: an object replaces the one of its kind and name, as `kubectl apply`
// would.
manifest::Manifests overlay(manifest::Manifests base, manifest::Manifests input);

}  // namespace minke::routes
