#pragma once

#include <memory>
#include <optional>

#include "cli/core/command.h"
#include "runtime/admin/admin.h"
#include "runtime/proxy/monitor.h"

namespace minke::cli {

// The flags of `serve` for metrics, traces and the access log.
class MonitorFlags {
 public:
  void declare(Flags& flags);

  // Reads the OTEL_* variables too. Destroying the result flushes what it still holds.
  Result<std::unique_ptr<proxy::Monitor>> create(
      const std::optional<HostPort>& admin_address) const;

 private:
  Result<std::unique_ptr<observe::SpanExporter>> start_exporter() const;

  admin::Settings admin_;
  observe::TraceFlags tracing_;
  std::string access_log_;
};

}  // namespace minke::cli
