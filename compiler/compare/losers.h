// A route that loses in minke's table may still win in a cluster, so a change to it counts.
#pragma once

#include "compiler/compare/side.h"

namespace minke::compare {

// By host, one setting for each such path. Both sides have the same controller.
std::map<std::string, Settings> possible_winners(const Side& side, const Side& other);

}  // namespace minke::compare
