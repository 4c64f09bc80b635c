// What minke did not read may guard a path, or share a host with what it did.
#pragma once

#include "compiler/driver/build.h"

namespace minke::convert {

// Fails if the table surely lacks something that its controller has.
Result<> check_readable(const driver::Build& source);

}  // namespace minke::convert
