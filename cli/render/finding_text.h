#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/core/terminal.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

// What follows the message: where it is from, the notes and the fix.
std::vector<std::string> remarks_on(const Finding& finding);

// Each finding and its place, for people, with an empty line after it.
std::string findings_text(std::span<const Finding> findings, const Painter& paint);

}  // namespace minke::cli
