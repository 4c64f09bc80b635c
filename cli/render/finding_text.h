#pragma once

#include <string>

#include "cli/core/terminal.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

// The finding and its place, for people.
std::string finding_text(const Finding& finding, const Painter& paint);

}  // namespace minke::cli
