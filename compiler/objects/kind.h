// All that minke knows of a kind of object: how to read it, where a cluster keeps it, and what it
// asks of a table. An API's folder under compiler/apis describes its own kinds.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compiler/objects/shape.h"

namespace minke::routes {
struct BackendRef;
class Catalog;
struct Controller;
struct Declaration;
}  // namespace minke::routes

namespace minke::manifest {

struct TypeName {
  std::string_view api_version;
  std::string_view kind;
};

enum class Role : uint8_t {
  kSetting,  // It belongs to no namespace, and may change any object's class.
  kRouting,
  kBackend,  // It matters only while a route leads to its Service.
  kSecret,
  kData,  // Mostly other programs' business. It is never at fault, and a cluster's are not listed.
};

struct Version {
  std::string_view api_version;
  const Shape& (*shape)() = nullptr;
  void (*read)(const Field&, Object&) = nullptr;  // It also reports the values that are invalid.
  std::string_view removed_in;  // The release of Kubernetes that stopped serving it.
  bool is_listed = true;        // A cluster's objects are asked for in this version.

  Version only_in_files() const {
    Version copy = *this;
    copy.is_listed = false;
    return copy;
  }
};

struct Kind {
  std::string_view name;
  std::string_view plural;
  Role role = Role::kRouting;
  Coverage coverage = Coverage::kComplete;
  bool is_crd = false;  // A cluster may lack it, or get it later.

  // Every controller reads it, and the API server checks all that minke would.
  bool is_standard = false;

  // Few of its objects have to do with routing, so copies and misspellings are no findings.
  bool is_incidental = false;

  // If it is set, only the controllers with this Controller::vendor read the kind.
  std::string_view vendor;

  std::vector<Version> versions;  // The one to recommend comes first.

  // Each of these may be null.
  std::string (*migration)(const Field& root) = nullptr;  // From a removed version, as advice.
  routes::Declaration (*declare)(const Object&, const routes::Catalog&,
                                 const routes::Controller&) = nullptr;
  routes::BackendRef (*backend)(const Object&) =
      nullptr;  // That it holds for other objects' routes.

  // kind_for() sets these, and the name.
  std::shared_ptr<Object> (*make)() = nullptr;
  std::shared_ptr<Object> (*copy)(const Object&) = nullptr;

  bool is_namespaced() const { return role != Role::kSetting; }
};

// Completes the description of the kind whose objects are of type T.
template <typename T>
Kind kind_for(Kind kind) {
  kind.name = T::kKind;
  kind.make = []() -> std::shared_ptr<Object> { return std::make_shared<T>(); };
  kind.copy = [](const Object& object) -> std::shared_ptr<Object> {
    return std::make_shared<T>(static_cast<const T&>(object));
  };
  return kind;
}

template <typename T>
void read_as_own_type(void (*read)(const Field&, T&), const Field& root, Object& object) {
  read(root, static_cast<T&>(object));
}

template <auto kMakeShape, auto kRead>
Version version(std::string_view api_version, std::string_view removed_in = {}) {
  return {.api_version = api_version,
          .shape = []() -> const Shape& {
            static const Shape kShape = kMakeShape();
            return kShape;
          },
          .read = [](const Field& root, Object& object) { read_as_own_type(kRead, root, object); },
          .removed_in = removed_in,
          .is_listed = removed_in.empty()};
}

// driver/registry.cc defines it.
std::span<const Kind> kinds();

// A kind in one of its versions. It is false if there is none.
struct KindVersion {
  const Kind* kind = nullptr;
  const Version* version = nullptr;

  explicit operator bool() const { return kind != nullptr; }
  TypeName name() const { return {version->api_version, kind->name}; }
};

KindVersion find_kind(TypeName type);
KindVersion find_current_version(std::string_view kind);

// The one that was most likely meant.
KindVersion find_near_miss(TypeName type);

}  // namespace minke::manifest
