#pragma once

#include "compiler/routes/status.h"

namespace minke::gateway {

// The conditions that a conformant controller would write, whichever serves the Gateways. A report
// that is to be written has only minke's classes, and what concerns the selection's one Gateway.
void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses);

}  // namespace minke::gateway
