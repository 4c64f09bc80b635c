// Some objects keep requests out in ways that no standard object can. A route without its guard
// would be an open door, so their paths are closed instead.
#pragma once

#include <map>
#include <set>

#include "compiler/compare/side.h"
#include "compiler/convert/rule.h"

namespace minke::convert {

// By origin, why each object is blocked.
using Blocks = std::map<uint32_t, std::set<Gap>>;

// A canary has no route of its own. By its origin, those whose routes lead to its backends.
using Primaries = std::map<uint32_t, std::set<uint32_t>>;

Primaries find_primaries(const driver::Build& source);

Blocks find_blocks(const compare::Side& source, const Primaries& primaries,
                   const routes::TableOptions& options);

}  // namespace minke::convert
