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
  std::variant<std::string_view, uint64_t> value;
};

// It is filled again and again, and keeps its memory. Its views lead into its event, and itself.
class Span {
 public:
  enum Kind : uint8_t { kServer = 2, kClient = 3 };  // OTLP's numbers.

  Span() = default;
  Span(const Span&) = delete;

  // The server span of a request, or the client span of a try.
  void assign(const Event& event, const WallClock& clock);

  TraceId trace_id;
  SpanId id = 0;
  SpanId parent_id = 0;
  std::string_view trace_state;
  std::string name;
  Kind kind = kServer;
  uint64_t start_ns = 0;  // Unix time.
  uint64_t end_ns = 0;
  std::vector<Attribute> attributes;
  std::string error;  // Its type. Empty if all went well.
  net::Address remote;
  std::string_view remote_name;  // The backend, in a client span.

 private:
  void add(std::string_view key, std::string_view text);
  void add(std::string_view key, uint64_t number);
  void add_method(std::string_view method);
  void add_network(http::Version version, const net::Address& peer);
  void add_server(std::string_view authority, uint16_t default_port);
  void add_outcome(int status, proxy::Cause cause, bool failed);
  void describe_request(const Event& event);
  void describe_try(const Event& event);

  std::string url_, server_;
  net::Address::IpText client_, peer_;
};

}  // namespace minke::observe
