// The one writer of YAML.
#pragma once

#include <string>

#include "runtime/base/json_fwd.h"

namespace minke::manifest {

// The same value as block YAML, quoted wherever a reader could take a string for something else.
std::string yaml_text(const Json& value);

}  // namespace minke::manifest
