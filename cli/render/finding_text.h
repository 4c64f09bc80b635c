#pragma once

#include <span>
#include <string>

#include "cli/core/terminal.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

// Each finding and its place, for people, with an empty line after it.
std::string findings_text(std::span<const Finding> findings, const Painter& paint);

}  // namespace minke::cli
