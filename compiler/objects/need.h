#pragma once

#include <compare>
#include <string>

namespace minke::manifest {

// What an object refers to, so that a reader of a cluster knows what else to ask for.
struct Need {
  std::string kind;
  std::string name_space;  // Empty: all.
  std::string name;        // Empty: all of that kind in the namespace.
  std::string labels;      // A selector, as kubectl takes it.

  auto operator<=>(const Need&) const = default;
};

}  // namespace minke::manifest
