#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/prove/reach.h"
#include "runtime/model/explain.h"

namespace minke::cases {

struct Uncovered {
  const Set* set = nullptr;
  const Route* route = nullptr;
  std::optional<Request> example;  // None if it is unproven whether any request reaches it.
};

// Counts written paths, once for each host. A dead one is left out, since no case could cover it.
struct Coverage {
  size_t covered = 0;
  size_t dead = 0;
  std::vector<Uncovered> uncovered;
};

Coverage measure_coverage(const Table& table, const prove::Reachability& reach,
                          std::span<const Outcome> outcomes);

}  // namespace minke::cases
