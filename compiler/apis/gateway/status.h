#pragma once

#include "compiler/routes/status.h"

namespace minke::gateway {

// The conditions that a conformant controller would write, whichever serves the Gateways.
void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses);

}  // namespace minke::gateway
