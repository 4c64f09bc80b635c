#pragma once

#include <memory>
#include <vector>

#include "runtime/observe/access_log.h"
#include "runtime/observe/metrics/metrics.h"
#include "runtime/observe/trace/exporter.h"

namespace minke::observe {

// Where the workers' observations go.
class Telemetry {
 public:
  // Either may be null.
  Telemetry(std::unique_ptr<SpanExporter> exporter, std::unique_ptr<AccessLog> access_log)
      : exporter_(std::move(exporter)), access_log_(std::move(access_log)) {}

  // Once for each worker, before any of them runs.
  proxy::Observer& add_worker();

  Metrics& metrics() { return metrics_; }
  const Metrics& metrics() const { return metrics_; }
  const SpanExporter* exporter() const { return exporter_.get(); }
  const AccessLog* access_log() const { return access_log_.get(); }

 private:
  Metrics metrics_;
  std::unique_ptr<SpanExporter> exporter_;
  std::unique_ptr<AccessLog> access_log_;
  std::vector<std::unique_ptr<proxy::Observer>> observers_;
};

}  // namespace minke::observe
