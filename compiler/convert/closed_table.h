// A blocked object's paths must stay, or their requests would fall to a wider route.
#pragma once

#include "compiler/convert/blocks.h"

namespace minke::convert {

// The source's table, in which the paths of blocked objects keep their place and answer 500.
Table closed_table(const driver::Build& source, const Blocks& blocks, const Primaries& primaries,
                   const Dialect& dialect, const routes::TableOptions& options);

}  // namespace minke::convert
