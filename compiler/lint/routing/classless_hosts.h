#pragma once

#include <string_view>
#include <vector>

#include "compiler/lint/subject.h"

namespace minke::lint {

bool is_classless(const routes::Declaration& declaration);

// Lint tells Ingresses with no class apart by their annotations, but one controller may well serve
// them all. These are the hosts that they give paths to, if the table has such an Ingress.
std::vector<std::string_view> classless_hosts(const Routing& routing);

}  // namespace minke::lint
