// What every answer says of the table that it is about.
#pragma once

#include "compiler/driver/build.h"
#include "runtime/base/json_fwd.h"

namespace minke::driver {

// {"name", "controller", "modelled", "basis", "profile"}
Json table_json(const routes::TablePlan& plan);

// The documents that do not parse, the objects that are invalid, and those that a controller's
// model leaves out. No table says what they would do.
std::vector<manifest::Unread> not_understood(std::span<const Build> builds);

}  // namespace minke::driver
