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

}  // namespace minke::driver
