// Names for the objects that are written.
#pragma once

#include <set>
#include <string>

#include "compiler/routes/catalog.h"

namespace minke::convert {

// Every object that convert writes has this label. A later run replaces only those that have it.
inline constexpr std::string_view kMakerLabel = "app.kubernetes.io/created-by";
inline constexpr std::string_view kMaker = "minke-convert";

// The nearest text that can be an object's name.
std::string as_name(std::string_view text);

class Names {
 public:
  explicit Names(const routes::Catalog& catalog) : catalog_(&catalog) {}

  // `wanted`, or that with a number if it has been taken or is the name of someone's own object.
  std::string take(std::string_view kind, std::string_view name_space, std::string_view wanted);

 private:
  const routes::Catalog* catalog_;
  std::set<std::string> taken_;
  std::map<std::string, size_t> next_numbers_;
};

}  // namespace minke::convert
