// Limits on one object, beside those on a whole input in runtime/base/limits.h.
#pragma once

#include <cstddef>

namespace minke::manifest {

inline constexpr size_t kMaxScalarBytes = 3 << 20;  // The API server takes no larger request.
inline constexpr size_t kMaxValues = 1'000'000;     // With aliases written out. A path takes 8.
inline constexpr size_t kMaxFindings = 1000;
inline constexpr size_t kMaxKongRoutes = 100'000;  // A KongRoute's hosts times its paths.
inline constexpr size_t kMaxKongMethods = 64;
inline constexpr size_t kMaxAnnotationBytes = 256 << 10;  // The API server's, for all together.
// Of one YAML document's values in double quotes, those with \'. Each costs a pass over it.
inline constexpr int kMaxEscapedApostrophes = 50;

}  // namespace minke::manifest
