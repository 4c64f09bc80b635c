// From a rule's match to a pattern and conditions, with regexes as the implementation reads them.
#pragma once

#include "compiler/apis/gateway/topology.h"

namespace minke::gateway {

// Sets what the route matches, and its path as written. If that is not known, it is an upper bound.
Route lower_match(const Match& match, bool is_grpc, const Implementation& implementation);

// Under an unknown implementation: the part of the route's requests that every one gives to it.
Route surely_matched(const Match& match, bool is_grpc);

}  // namespace minke::gateway
