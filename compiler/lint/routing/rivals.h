// What the rules on reachability share: going through the paths, and naming the routes that beat
// one.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <utility>

#include "compiler/lint/rule.h"

namespace minke::lint {

// One route in its set, with what is proven of it.
struct Contest {
  using ByStep = std::array<uint32_t, 16>;  // Of Semantics::order.

  const Routing& routing;
  const Set& set;
  uint32_t number = 0;
  const prove::Reach& reach;
  ByStep last_decided;  // The last route, up to this one, that each puts after its neighbour.

  const Route& route() const { return set.routes[number]; }
};

// Every route that stands for a written path, and so no default backend.
void for_each_path(const Routing& routing, const std::function<void(const Contest&)>& visit);

// Whether it is an exact path, and a route that is none takes all its requests.
bool is_beaten_exact_path(const Contest& contest);

void set_example(const Request& request, Problem& problem);

// Adds the notes, the example and the fix. `share` is what each rival takes of the route's
// requests.
void name_rivals(const Contest& contest, std::span<const prove::Rival> rivals,
                 std::string_view share, Problem& problem);

}  // namespace minke::lint
