// The differences between the routes that two tables try for one host.
#pragma once

#include "compiler/prove/chains.h"
#include "compiler/prove/diff.h"

namespace minke::prove {

struct ChainSide {
  const Explainer* explainer;
  Chain chain;
  Outcome at_end;  // Of a request that no route takes.
};

// The two chains that some ways of reaching a host lead to, such as http and https.
struct ChainPair {
  ChainSide before, after;
  std::vector<Request> ways;  // They give the scheme, the host and the port.
};

// Adds to `subject`, and returns the changes that only paths with %2F or %25 have.
std::vector<Change> diff_chains(std::vector<ChainPair> pairs, Depth depth, Subject& subject);

}  // namespace minke::prove
