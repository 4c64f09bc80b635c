// The answers of /debug/*. A failure is the asker's mistake. schemas/ gives their shapes.
#pragma once

#include "runtime/admin/debug_table.h"
#include "runtime/admin/query.h"
#include "runtime/base/json_fwd.h"
#include "runtime/observe/metrics/metrics.h"
#include "runtime/proxy/monitor.h"

namespace minke::admin {

Result<Json> debug_routes(const DebugTable& debug, const observe::Metrics& metrics,
                          const Query& query);
Result<Json> debug_backends(const DebugTable& debug, const observe::Metrics& metrics,
                            std::span<const proxy::BackendAddress> ejected, const Query& query);

// ?url=URL&method=METHOD&sort=table|nearest&limit=N. The limit is on each verdict's losing routes.
Result<Json> debug_explain(const DebugTable& debug, const Query& query);

}  // namespace minke::admin
