#pragma once

#include <memory>
#include <string>

#include "runtime/observe/output/outbox.h"
#include "runtime/observe/trace/settings.h"

namespace minke::observe {

struct ExportStatus {
  uint64_t exported = 0;
  uint64_t queue_full = 0;  // These three were dropped.
  uint64_t export_failed = 0;
  uint64_t rejected = 0;
  std::string last_error;  // Empty if the last batch arrived.
};

// Sends spans to the collector in batches, on a thread of its own.
class SpanExporter {
 public:
  static Result<std::unique_ptr<SpanExporter>> start(TraceSettings settings);

  const TraceSettings& settings() const;
  EventQueue& add_queue();
  ExportStatus status() const;

  class Courier;
  explicit SpanExporter(std::shared_ptr<Courier> courier);

 private:
  std::shared_ptr<Courier> courier_;
  Sender sender_;
};

}  // namespace minke::observe
