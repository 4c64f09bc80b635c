// Which controller an answer takes to serve a table.
#pragma once

#include <string>

#include "runtime/base/json_fwd.h"

namespace minke::cli {

// "class nginx: read as ingress-nginx reads it, by its name". Empty for minke's own gateway, of
// which nothing is assumed.
std::string assumption_text(const Json& table);

// The same on a line of its own.
std::string assumption_line(const Json& table);

}  // namespace minke::cli
