#include "runtime/observe/trace/span.h"

#include <algorithm>

#include "runtime/base/host_port.h"
#include "runtime/observe/causes.h"

namespace minke::observe {
namespace {

void add(Span& span, std::string_view key, std::string_view text) {
  if (!text.empty()) span.attributes.push_back({key, std::string(text)});
}

void add(Span& span, std::string_view key, int64_t number) {
  if (number != 0) span.attributes.push_back({key, number});
}

// A client may send any method, and the names of spans must stay few.
void add_method(Span& span, std::string_view method) {
  constexpr std::array<std::string_view, 10> kKnown{
      "GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "QUERY"};
  const bool known = std::ranges::find(kKnown, method) != kKnown.end();
  span.name = known ? method : "HTTP";
  add(span, "http.request.method", known ? method : "_OTHER");
  if (!known) add(span, "http.request.method_original", method);
}

void add_network(Span& span, http::Version version, const net::Address& peer) {
  add(span, "network.protocol.version", http::version_name(version));
  if (!peer) return;
  add(span, "network.peer.address", peer.ip());
  add(span, "network.peer.port", peer.port());
}

void add_server(Span& span, std::string_view authority, uint16_t default_port) {
  const auto server = parse_host_port(authority, default_port);
  if (!server || server->host.empty()) return;
  add(span, "server.address", server->host);
  add(span, "server.port", server->port);
}

void add_outcome(Span& span, int status, proxy::Cause cause, bool failed) {
  add(span, "http.response.status_code", status);
  if (failed)
    span.error =
        cause != proxy::Cause::kNone ? std::string(cause_name(cause)) : std::to_string(status);
  add(span, "error.type", span.error);
}

void describe_request(Span& span, const Event& event) {
  if (!event.route_path.empty()) span.name.append(" ").append(event.route_path);
  span.remote = event.client;
  add(span, "http.route", event.route_path);
  add(span, "url.scheme", event.tls ? "https" : "http");
  add(span, "url.path", event.path());
  add(span, "url.query", event.query());
  add_server(span, event.host, event.tls ? 443 : 80);
  if (event.client) add(span, "client.address", event.client.ip());
  add(span, "user_agent.original", event.user_agent);
  add_network(span, event.version, event.peer);
  const bool broken = event.cause == proxy::Cause::kClientGone ||
                      event.cause == proxy::Cause::kClientTimeout ||
                      event.cause == proxy::Cause::kShutdown;
  add_outcome(span, event.status, event.cause, broken || is_error(event.status, event.cause));
  add(span, "minke.object", event.object);
  add(span, "minke.listener", event.listener);
  add(span, "minke.conditions", event.conditions);
  add(span, "minke.share", event.share);
  add(span, "minke.location", event.location);
  add(span, "minke.cause", cause_name(event.cause));
}

void describe_try(Span& span, const Event& event) {
  const proxy::Try& attempt = event.last_try;
  const std::string query = event.query();
  span.remote = attempt.endpoint;
  span.remote_name = event.backend;
  add(span, "url.full",
      fmt::format("http://{}{}{}{}", event.host, event.path(), query.empty() ? "" : "?", query));
  add_server(span, event.host, 80);
  add_network(span, attempt.version, attempt.endpoint);
  add(span, "http.request.resend_count", int64_t{event.tries} - 1);
  add_outcome(span, attempt.status, attempt.failure,
              attempt.status >= 400 || attempt.failure != proxy::Cause::kNone);
}

}  // namespace

Span span_of(const Event& event, const WallClock& clock) {
  const bool is_try = event.kind == Event::Kind::kTry;
  const auto unix_ns = [&](net::Time time) -> uint64_t {
    return std::chrono::nanoseconds(clock.at(time).time_since_epoch()).count();
  };
  Span span{.trace_id = event.trace.trace_id,
            .id = is_try ? event.trace.try_id : event.trace.span_id,
            .parent_id = is_try ? event.trace.span_id : event.trace.caller_id,
            .trace_state = std::string(event.trace_state),
            .kind = is_try ? Span::kClient : Span::kServer,
            .start_ns = unix_ns(is_try ? event.last_try.start : event.start),
            .end_ns = unix_ns(is_try ? event.last_try.end : event.end)};
  span.attributes.reserve(18);
  add_method(span, event.method);
  (is_try ? describe_try : describe_request)(span, event);
  add(span, "minke.backend", event.backend);
  return span;
}

}  // namespace minke::observe
