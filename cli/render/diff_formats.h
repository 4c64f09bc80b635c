// A diff's JSON form, for people.
#pragma once

#include <string>

#include "cli/core/terminal.h"
#include "runtime/base/json_fwd.h"

namespace minke::cli {

std::string diff_text(const Json& diff, const Painter& paint);

// Fits in a comment on a pull request: a long report is cut short, and says so.
std::string diff_markdown(const Json& diff, size_t max_bytes = 60'000);  // GitHub takes 65,536.

std::string markdown_code(std::string_view text, bool in_table = false);

}  // namespace minke::cli
