#pragma once

#include "runtime/artifact/sections.h"
#include "runtime/base/result.h"

namespace minke {

// Checks every offset, index and number, so that readers need not. Machine code cannot be checked:
// it is trusted like a program.
Result<> verify(const Sections& sections);

}  // namespace minke
