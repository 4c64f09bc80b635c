// These work from the JSON form, so that a running gateway's answer reads like our own.
#pragma once

#include <string>

#include "cli/core/terminal.h"
#include "runtime/base/json_fwd.h"

namespace minke::cli {

// "shop/api:8000 (2 ready endpoints)", or "502 (no route matches)".
std::string outcome_text(const Json& outcome);

// The outcome, then each set with its routes, and the reasons for their order.
std::string explanation_text(const Json& explanation, const Painter& paint);

}  // namespace minke::cli
