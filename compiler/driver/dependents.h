#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/driver/build.h"

namespace minke::driver {

// Every object that a table depends on, by its id, with the routing objects that an error in it
// closes.
using Dependents = std::unordered_map<std::string, std::vector<const manifest::Object*>>;

Dependents find_dependents(const Build& build, const routes::Selection& selection);

// The routing objects that the catalog set aside, because they differ from another of their name.
std::vector<routes::Declaration> declare_copies(const routes::Catalog& catalog);

}  // namespace minke::driver
