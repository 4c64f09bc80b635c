// A span, by OpenTelemetry's conventions for HTTP.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "runtime/observe/output/event.h"
#include "runtime/observe/output/wall_time.h"

namespace minke::observe {

struct Attribute {
  std::string_view key;
  std::variant<std::string, int64_t> value;
};

struct Span {
  enum Kind : uint8_t { kServer = 2, kClient = 3 };  // OTLP's numbers.

  TraceId trace_id;
  SpanId id = 0;
  SpanId parent_id = 0;
  std::string trace_state;
  std::string name;
  Kind kind = kServer;
  uint64_t start_ns = 0;  // Unix time.
  uint64_t end_ns = 0;
  std::vector<Attribute> attributes;
  std::string error;  // Its type. Empty if all went well.
  net::Address remote;
  std::string remote_name;  // The backend, in a client span.
};

// The server span of a request, or the client span of a try.
Span span_of(const Event& event, const WallClock& clock);

}  // namespace minke::observe
