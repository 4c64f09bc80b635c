#pragma once

#include "compiler/driver/build.h"

namespace minke::compare {

// For a move to Gateway API. If `after` holds no Service or no Secret, it gets those of `before`,
// since routes move and backends stay. True if it got any.
bool lend_backends(const driver::Declared& before, manifest::Manifests& after);

}  // namespace minke::compare
