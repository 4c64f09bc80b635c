// Takes out of a cluster's object what minke does not need and may be secret, as soon as it
// arrives.
#pragma once

#include "compiler/cluster/stored.h"

namespace minke::cluster {

// False if nothing is to be kept of it.
bool redact(const Listing& listing, SortedJson& object);

}  // namespace minke::cluster
