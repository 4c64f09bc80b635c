// How nginx reads a request before it tries any location.
#pragma once

#include <cstdint>

#include "runtime/model/semantics.h"

namespace minke::nginx {

extern const Semantics kSemantics;

// The values of Route::after. A path that the controller drops follows the one that it lost to.
inline constexpr uint8_t kAfterItsEqual = 0, kInLocationOrder = 1;

}  // namespace minke::nginx
