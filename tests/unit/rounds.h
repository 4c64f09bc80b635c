#pragma once

namespace minke {

// How often a randomised test repeats. A sanitizer's build is unoptimised, and far slower.
constexpr int rounds(int usual) {
#ifdef MINKE_SANITIZED
  return usual < 8 ? 1 : usual / 8;
#else
  return usual;
#endif
}

}  // namespace minke
