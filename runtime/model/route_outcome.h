// From the route that won a request to the whole outcome, with every share that it might draw.
#pragma once

#include "runtime/model/outcome.h"

namespace minke {

Outcome route_outcome(const Table& table, const Route& route, const Request& request,
                      const ReadTarget& target, const RegexCache& regexes);

Outcome relayed(const Table& table, const Stream& stream);

// The first branch whose conditions hold, or null.
const Branch* branch_for(const Route& route, const Request& request, const RegexCache& regexes);

}  // namespace minke
