#pragma once

#include <span>
#include <string>

#include "cli/core/terminal.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

// The finding and its place, for people.
std::string finding_text(const Finding& finding, const Painter& paint);

// Each of them, and an empty line after it.
std::string findings_text(std::span<const Finding> findings, const Painter& paint);

}  // namespace minke::cli
