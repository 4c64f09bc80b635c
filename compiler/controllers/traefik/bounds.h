// A term of a rule in the table's words: a host pattern, a path pattern and conditions.
#pragma once

#include "compiler/controllers/traefik/rule.h"
#include "runtime/model/condition.h"
#include "runtime/model/enums.h"

namespace minke::traefik {

struct Bounds {
  HostKind host_kind = HostKind::kAny;
  std::string host;
  Pattern pattern{MatchKind::kStringPrefix, "/"};
  Conditions conditions;

  // Why the members above take more requests than the term does. Empty: they take the same.
  std::string loose;

  // Even so, a repeated header, a host's final dot or a letter outside ASCII may tell them from the
  // term.
  bool has_odd_requests = false;
};

// Nothing if no request can meet the term.
std::optional<Bounds> bounds_of(const Term& term);

// Narrows the paths and the conditions to those that `other` has too, or as nearly as they can
// say it. False if there are none.
bool intersect(Bounds& bounds, const Bounds& other);

// False only if no path matches both.
bool may_share_paths(const Pattern& one, const Pattern& other);

}  // namespace minke::traefik
