#pragma once

#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace minke::manifest {

// The same value as block YAML, quoted wherever a reader could take a string for something else.
Result<std::string> json_to_yaml(std::string_view json);

}  // namespace minke::manifest
