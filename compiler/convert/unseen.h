// What minke did not read may guard a path, or share a host with what it did.
#pragma once

#include "compiler/driver/build.h"

namespace minke::convert {

// Fails if the table surely lacks something that its controller has.
Result<> check_readable(const driver::Build& source);

// One sentence for each input that was not read, and that may add to the table.
std::vector<std::string> unseen_inputs(const driver::Build& source);

}  // namespace minke::convert
