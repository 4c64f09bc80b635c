#pragma once

#include <cstdint>
#include <vector>

#include "runtime/model/table.h"

namespace minke {

// The numbers of the routes that stand for each path written for this set, in the order of their
// first.
std::vector<std::vector<uint32_t>> group_by_written_path(const Set& set);

}  // namespace minke
