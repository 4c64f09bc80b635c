// A second proof: no new route takes a request that a blocked object had.
#pragma once

#include "compiler/convert/blocks.h"

namespace minke::convert {

// A route of `result` that may forward a request which `closed` refuses for a blocked object.
struct Leak {
  std::string object;  // The id of the route's object. Empty if it may be any of the host's.
  std::string host;
  std::string reason;
};

std::vector<Leak> find_leaks(const Table& closed, const Blocks& blocks, const Table& result);

}  // namespace minke::convert
