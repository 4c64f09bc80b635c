// Traefik has one list of routers for each entry point, in the order of priority. A table has a set
// for each host pattern, and tries the narrowest first. This lays out the one as the other.
#pragma once

#include <map>

#include "compiler/controllers/traefik/bounds.h"
#include "compiler/controllers/traefik/routers.h"

namespace minke::traefik {

// Some of a router's requests: those of one term of its rule, or of a few that make one pattern.
struct Slot {
  const Router* router = nullptr;
  Bounds bounds;
  Rule terms;
  std::string doubt;     // Why the router may not be here.
  bool is_copy = false;  // It is from a wider set, and comes before some of this one's own.
};

// The requests that two slots of one priority both match, and treat differently.
struct Tie {
  size_t first = 0;
  std::optional<size_t> second;  // Nothing for all of the first's rivals past the limit.
  Bounds bounds;
};

struct HostSlots {
  uint32_t listener = 0;
  HostKind kind = HostKind::kAny;
  std::string host;
  std::vector<Slot> slots;  // The highest priority first.
  std::vector<Tie> ties;    // In the order of their first slots.
};

// Listener 0 stands for the entry points of the ports 80 and 443. These are those of the others.
std::vector<const EntryPoint*> other_listeners(const Options& options);

// Why the router takes no request on any listener. Empty if it may.
std::string why_unheard(const Router& router, const Options& options);

// Equal for routers that do the same with a request.
std::string behaviour_of(const Router& router);

// It points into `routers`.
std::vector<HostSlots> lay_out(std::span<const Router> routers, const Options& options);

}  // namespace minke::traefik
