// The gateway as a whole: /status and /metrics.
#pragma once

#include <string>
#include <vector>

#include "runtime/base/json_fwd.h"
#include "runtime/observe/telemetry.h"
#include "runtime/proxy/loaded_table.h"
#include "runtime/proxy/monitor.h"

namespace minke::admin {

// What the main thread has reported.
struct History {
  net::Time started = net::Clock::now();
  uint64_t tables = 0;  // The first is no reload.
  uint64_t failed_reloads = 0;
  std::string reload_error;  // Empty once a table has loaded again.
  std::vector<proxy::CertificateStatus> certificates;
  std::vector<proxy::PortStatus> ports;

  uint64_t reloads() const { return tables == 0 ? 0 : tables - 1; }
};

struct Status {
  const proxy::LoadedTable& table;
  bool ready = true;
  History history;
  const observe::Telemetry& telemetry;
  std::span<const proxy::BackendAddress> ejected;
};

Json status_json(const Status& status);
std::string metrics_text(const Status& status);

}  // namespace minke::admin
