// What a fuzz target defines, and how it states its properties.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "runtime/base/text.h"

namespace minke::fuzz {

// Runs one input, and aborts if a property does not hold for it.
void check_input(std::string_view input);

inline void require(bool holds, const char* property, std::string_view detail = "") {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n%s\n", property, printable(detail).c_str());
  std::abort();
}

}  // namespace minke::fuzz
