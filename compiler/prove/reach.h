// Which routes can a request reach? Every example here is a request that a client can send, and
// Explainer gives it to the route that is named with it.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/model/request.h"
#include "runtime/model/table.h"

namespace minke::prove {

// Of more, those with the shortest examples are kept.
inline constexpr size_t kMaxRivals = 100;

// An earlier route of the same set, and a request that both routes match and that it wins.
struct Rival {
  uint32_t route = 0;  // Its number in the set.
  Request example;
};

struct Reach {
  enum class State : uint8_t { kReachable, kDead, kUnproven };

  State state = State::kUnproven;

  // kReachable: a short and natural request that the route wins.
  Request example;

  // kReachable: routes of other namespaces that win a part of its requests, although their paths
  // are not the more specific. A path is more specific if it matches only a part of what this one
  // matches. Ascending.
  std::vector<Rival> takeovers;

  // kDead: the routes that win its requests, ascending, up to kMaxRivals. None if no request can
  // match it at all, as with Exact /a//b.
  std::vector<Rival> rivals;

  // kDead: this listener takes every host of the route's set, so that the set is never tried.
  const Listener* hidden_by = nullptr;

  // kDead: one written path may be several routes. This marks the last of them if all are dead, and
  // is what to report to the path's author. It never marks an implicit route.
  bool written_path_is_dead = false;

  // kUnproven: the route that is in the way, by its regex or its conditions. It may be this one.
  uint32_t obstacle = 0;
};

// reach[s][r] is about table.sets[s].routes[r].
using Reachability = std::vector<std::vector<Reach>>;

Reachability find_reachability(const Table& table);

}  // namespace minke::prove
