#pragma once

#include <deque>
#include <span>

#include "compiler/lint/rule.h"

namespace minke::lint {

// For the commands that build a table of their own, and so need no second one to check this rule.
std::deque<Problem> takeover_problems(std::span<const routes::Takeover> takeovers);

}  // namespace minke::lint
