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

// The source's table, in which the paths of blocked objects keep their place and answer 500.
Table closed_table(const driver::Build& source, const Blocks& blocks, const Primaries& primaries,
                   const Dialect& dialect, const routes::TableOptions& options);

// A route of `result` that may forward a request which `closed` refuses for a blocked object.
struct Leak {
  std::string object;  // The id of the route's object. Empty if it may be any of the host's.
  std::string host;
  std::string reason;
};

std::vector<Leak> find_leaks(const Table& closed, const Blocks& blocks, const Table& result);

// Calls visit(backend) for each one that the route may send a request to.
void for_each_backend(const Table& table, const Route& route,
                      const std::function<void(const Backend&)>& visit);

}  // namespace minke::convert
