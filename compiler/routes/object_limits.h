// What one object in a cluster may cost, so that no tenant slows the builds of the others or fills
// their gateway's memory. No limit is a time: the same input must give the same table everywhere.
#pragma once

#include "compiler/routes/declaration.h"

namespace minke::routes {

// A path counts once for each host, and again for each method that its object names.
inline constexpr size_t kMaxObjectRoutes = 20'000;
inline constexpr size_t kMaxObjectPathBytes = 512 << 10;

inline constexpr size_t kMaxObjectRegexProgram = 100'000;  // RE2's instructions.
inline constexpr size_t kMaxObjectAutomatonWork = 20'000'000;
inline constexpr size_t kMaxObjectAutomatonBytes = 2 << 20;

// Sets the regex_error of each path that RE2 refuses. If `bounded`, and the object passes a limit,
// it sets passed_limit and puts plain prefixes that cover the paths in their place.
void check_paths(Declaration& declaration, bool bounded);

}  // namespace minke::routes
