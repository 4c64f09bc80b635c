// The rules under which a Gateway treats one host's requests as a table does.
#pragma once

#include <span>

#include "compiler/convert/rule.h"
#include "runtime/model/explain.h"

namespace minke::convert {

struct HostRules {
  std::vector<Rule> rules;  // Those of one path stand together, in the order of trying.
  bool is_total = false;    // Every request meets one of them.
  std::vector<Gap> gaps;
  std::vector<const Route*> dead;  // Written paths of the first set that no request reaches.
};

// `sets` are those that the source tries for the host, in order.
HostRules rules_for(const Explainer& source, std::span<const Set* const> sets, bool https,
                    const Dialect& dialect);

}  // namespace minke::convert
