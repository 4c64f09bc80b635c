// The Gateway that a table's routes move to.
#pragma once

#include "compiler/convert/rule.h"
#include "compiler/driver/build.h"

namespace minke::convert {

inline constexpr std::string_view kApiGroup = "gateway.networking.k8s.io";

struct ObjectName {
  std::string name_space, name;

  std::string text() const { return name_space + "/" + name; }
  auto operator<=>(const ObjectName&) const = default;
};

struct Target {
  ObjectName gateway;
  std::string class_name;  // Empty if the Gateway exists, and only routes are written.
  Dialect dialect;

  // What minke makes of the Gateway with one trial route. That shows its listeners and its dialect.
  driver::Build trial;

  bool exists() const { return class_name.empty(); }
};

Result<Target> find_target(const routes::Catalog& catalog, const ObjectName& gateway,
                           const std::string& class_name);

}  // namespace minke::convert
