// What a worker tells those who watch it: metrics, traces and the access log.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/http/message.h"
#include "runtime/net/address.h"
#include "runtime/net/clock.h"

namespace minke::proxy {

// Why a try or a request failed, or why the gateway answered by itself.
enum class Cause : uint8_t {
  kNone,
  kBadRequest,  // Malformed, ambiguous or past a limit.
  kNoRoute,
  kFixedStatus,  // The route's action is a status.
  kHttpsRequired,
  kLoop,        // The request has come through minke too many times.
  kOverloaded,  // It was refused or shed because descriptors or memory ran short.
  kNoEndpoint,  // The backend has no usable address.
  kResolveFailed,
  kConnectFailed,
  kConnectTimeout,
  kWriteTimeout,     // The backend stopped taking the request.
  kResponseTimeout,  // The backend sent no head in time.
  kReadTimeout,      // The backend fell silent within the body.
  kStaleConnection,  // A pooled connection ended before any byte of the response.
  kRefusedStream,    // An HTTP/2 backend turned the request away unread.
  kUnresponsive,     // The backend acknowledged no bytes, or answered no PING.
  kBackendReset,
  kBadResponse,
  kRouteTimeout,   // The route's own timeout ran out, at a time when the backend was not to blame.
  kClientTimeout,  // The client stopped sending or reading.
  kClientGone,
  kShutdown,  // It was still open when the gateway stopped.
};
inline constexpr size_t kCauseCount = static_cast<size_t>(Cause::kShutdown) + 1;

// A label such as "connect_timeout". Empty for kNone.
constexpr std::string_view cause_name(Cause cause) {
  constexpr std::string_view kNames[kCauseCount] = {"",
                                                    "bad_request",
                                                    "no_route",
                                                    "fixed_status",
                                                    "https_required",
                                                    "loop",
                                                    "overloaded",
                                                    "no_endpoint",
                                                    "resolve_failed",
                                                    "connect_failed",
                                                    "connect_timeout",
                                                    "write_timeout",
                                                    "response_timeout",
                                                    "read_timeout",
                                                    "stale_connection",
                                                    "refused_stream",
                                                    "unresponsive",
                                                    "backend_reset",
                                                    "bad_response",
                                                    "route_timeout",
                                                    "client_timeout",
                                                    "client_gone",
                                                    "shutdown"};
  return kNames[static_cast<size_t>(cause)];
}

// Names a group of routes, or an L4 stream. A worker copies it out of the table at the group's
// first request, and keeps it until the table is replaced and the last request on it has ended.
struct RouteLabel {
  // For this worker's observer: a place to keep its counters, so that it looks them up once.
  mutable std::shared_ptr<void> memo;
  std::string backend;  // "shop/api:8000". Empty if there is none.
  std::string object;   // "Ingress/shop/api".

  // These are empty where they do not apply.
  std::string host;  // A stream's, as written.
  std::string listener;
  std::string share;  // "10/100", if the route has several.
};

// Which route of its group a request found.
struct RouteMatch {
  static constexpr size_t kMaxTextBytes = 512;  // Each request holds a copy, so the texts are cut.

  uint64_t id = 0;              // What the route is known by from one table to the next.
  std::string_view path;        // As written. Empty for a default backend.
  std::string_view conditions;  // "method: GET, header x-canary: always".
};

// One attempt to reach the backend.
struct Try {
  net::Address endpoint;  // None if a name did not resolve.
  net::Time start;
  net::Time connected;  // Zero if it never was.
  net::Time end;
  int status = 0;  // The backend's, or 0 if it sent none.
  Cause failure = Cause::kNone;
  http::Version version = http::Version::kHttp11;
  bool ejected = false;  // This failure had the endpoint ejected.
};

// One request. Its views hold until on_request_end returns. Times come from the loop's clock, which
// is read once for each batch of events.
struct RequestRecord {
  std::string_view method;  // These three are empty if the head could not be read.
  std::string_view host;
  std::string_view target;
  std::string_view upstream_host;  // What the backend is sent. Empty if nothing is.
  std::string_view upstream_target;
  http::FieldSpan fields;  // The client's end-to-end fields.
  http::Version version = http::Version::kHttp11;
  bool tls = false;
  net::Address peer;    // The other end of the socket.
  net::Address client;  // The peer, or whom a PROXY header or a trusted X-Forwarded-For names.

  const RouteLabel* route = nullptr;  // Null if none matched.
  RouteMatch match;
  uint32_t tries = 0;  // Begun so far.
  Try last_try;

  int status = 0;              // Sent to the client, or 0 if none was. For gRPC, the HTTP meaning.
  Cause cause = Cause::kNone;  // Why the gateway made that status, or cut the exchange short.
  std::string_view location;   // Of a redirect that the gateway made.
  uint64_t request_bytes = 0;  // Of the bodies, or of a tunnel.
  uint64_t response_bytes = 0;
  net::Time start;
  net::Time response_start;  // Zero if no head was sent.
  net::Time end;

  // The observer's own, for a trace context. Not initialised.
  alignas(8) std::byte context[128];
};

// One L4 connection.
struct RelayRecord {
  const RouteLabel* route = nullptr;
  net::Address client;
  uint32_t tries = 0;
  Try last_try;
  Cause cause = Cause::kNone;
  uint64_t request_bytes = 0;  // From the client.
  uint64_t response_bytes = 0;
  net::Time start;
  net::Time end;
};

// How the copy of a request ended. One is dropped if there is no room for it, or if its original
// ends before its body does.
enum class MirrorResult : uint8_t { kAnswered, kFailed, kDropped };

enum class TlsFailure : uint8_t { kBadHello, kNoCertificate, kHandshake, kTimeout };

// Watches one worker, and is called only on that worker's thread. It must not block.
// This base class watches nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  // Every request gets one start, after routing, and one end. Between them lie its tries.
  virtual void on_request_start(RequestRecord& /*request*/) {}
  // Just before `fields` go to the backend; a try that never connects has no such call. The
  // observer may erase and add fields. What it adds is copied before it is next called.
  virtual void on_try_send(RequestRecord& /*request*/, http::Fields& /*fields*/) {}
  // `request.last_try` has ended. It was a retry if `request.tries` is above 1.
  virtual void on_try_end(RequestRecord& /*request*/) {}
  virtual void on_request_end(RequestRecord& /*request*/) {}

  virtual void on_mirror_end(const RouteLabel& /*mirror*/, MirrorResult /*result*/) {}

  virtual void on_relay_start(const RelayRecord& /*relay*/) {}
  virtual void on_relay_try_end(const RelayRecord& /*relay*/) {}
  virtual void on_relay_end(const RelayRecord& /*relay*/) {}

  // Clients' connections, on every listener but the admin's.
  virtual void on_connection_open() {}
  virtual void on_connection_close() {}
  virtual void on_tls_failure(TlsFailure /*failure*/) {}
};

}  // namespace minke::proxy
