// The differences between the routes that two tables try for one host.
#pragma once

#include <string>

#include "compiler/prove/diff.h"
#include "compiler/prove/fates.h"

namespace minke::prove {

struct ChainSide {
  const Explainer& explainer;
  Chain chain;
};

// Adds to `subject`, and returns the changes that only paths with %2F or %25 have. With
// `plain_only`, https requests never get as far as the routes.
std::vector<Change> diff_chains(ChainSide before, ChainSide after, const std::string& host,
                                bool plain_only, Subject& subject);

}  // namespace minke::prove
