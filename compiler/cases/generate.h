#pragma once

#include <string>

#include "compiler/prove/reach.h"

namespace minke::cases {

struct Generated {
  std::string yaml;
  size_t count = 0;
  size_t unproven = 0;  // Routes with no case, though a request may reach them.
};

// A case for each reachable route. It expects what a client or a backend can see, and not the route
// itself, so it outlives a refactoring.
Generated generate_cases(const Table& table, const prove::Reachability& reach);

}  // namespace minke::cases
