// Some controllers can do more than a table can say as data: a rule with a negation in it, or a
// chain of regex replacements. Their folders supply code for that, which answers for one request.
// No proof follows it, and no artifact holds it.
#pragma once

#include <functional>

#include "runtime/model/action.h"
#include "runtime/model/request.h"
#include "runtime/model/semantics.h"

namespace minke {

struct Procedure {
  // If it is set, it decides whether the route matches, in place of the route's pattern, its
  // conditions and its `unknown`. It gives nothing if the request does not tell.
  std::function<std::optional<bool>(const Request&, std::string_view normal_path)> matches;

  // If it is set, it may give an action that stands in for the route's own and its branches. It
  // always does if the route's own is Unknown, and otherwise only for an oddly spelt request.
  std::function<std::optional<Action>(const Request&, const ReadTarget&)> action_for;

  std::string key;                  // Equal only for procedures that do the same.
  std::optional<ActionId> forward;  // Where requests go in the end, for reports.
};

}  // namespace minke
