#pragma once

#include "runtime/model/semantics.h"

namespace minke::traefik {

// The values of Route::after.
inline constexpr uint8_t kAfterHigherPriority = 0, kAfterEqualPriority = 1;

extern const Semantics kSemantics, kNginxSemantics;

}  // namespace minke::traefik
