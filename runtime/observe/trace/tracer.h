#pragma once

#include <random>

#include "runtime/observe/output/outbox.h"
#include "runtime/observe/trace/propagation.h"
#include "runtime/observe/trace/settings.h"

namespace minke::observe {

// One worker's side of tracing: a server span for each request, and a client span for each try.
class Tracer {
 public:
  Tracer(const TraceSettings& settings, EventQueue& spans);

  // Continues the caller's trace, or starts one.
  TraceContext start_request(const proxy::RequestRecord& request);
  void send_try(TraceContext& context, http::Fields& fields);
  void end_try(TraceContext& context, const proxy::RequestRecord& request);
  void end_request(const TraceContext& context, const proxy::RequestRecord& request);

 private:
  uint64_t new_id();
  void report(Event::Kind kind, const TraceContext& context, const proxy::RequestRecord& request);

  Sampler sampler_;
  Formats read_;
  Formats write_;
  EventQueue& spans_;
  ContextWriter writer_;
  std::string state_;
  std::mt19937_64 random_;
};

}  // namespace minke::observe
