#pragma once

#include "runtime/artifact/details.h"

namespace minke::link {

// All but the candidates, which come with the matchers. The table must have passed
// check_features().
Details details_of(const Table& table);

}  // namespace minke::link
