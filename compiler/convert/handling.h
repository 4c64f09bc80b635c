// From a table's action to a rule's filters and backends. What an action makes of a path is found
// by running it on a sample, so it does not matter how a controller spells its rewrites.
#pragma once

#include "compiler/convert/rule.h"
#include "runtime/model/explain.h"

namespace minke::convert {

// It goes after a prefix. Only a pattern that takes any rest takes this one.
inline constexpr std::string_view kSampleRest = "/x-Y_0.z~/q,7";

struct Handled {
  Handling does;
  std::vector<Gap> gaps;
};

// Where a rule stands. Under a regex, the path is empty.
struct Site {
  PathMatch::Type type = PathMatch::Type::kPrefix;
  std::string_view path;  // In normal form.
  bool https = false;
};

Handled handle(const Explainer& source, const Route& route, ActionId action, const Site& site);

// Whether the action can be written without a prefix to replace.
bool fits_a_regex(const Route& route, const Action& action);

// The path that a prefix rule gives for its own prefix and `rest`, in the form that a rule of
// `type` at that place would have for the same effect.
PathChange seen_from(const PathChange& change, std::string_view prefix, std::string_view rest,
                     PathMatch::Type type);

}  // namespace minke::convert
