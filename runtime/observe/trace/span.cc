#include "runtime/observe/trace/span.h"

#include <algorithm>

#include "runtime/base/host_port.h"
#include "runtime/observe/causes.h"

namespace minke::observe {

void Span::add(std::string_view key, std::string_view text) {
  if (!text.empty()) attributes.push_back({key, text});
}

void Span::add(std::string_view key, uint64_t number) {
  if (number != 0) attributes.push_back({key, number});
}

// A client may send any method, and the names of spans must stay few.
void Span::add_method(std::string_view method) {
  constexpr std::array<std::string_view, 10> kKnown{
      "GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH", "QUERY"};
  const bool known = std::ranges::find(kKnown, method) != kKnown.end();
  name = known ? method : "HTTP";
  add("http.request.method", known ? method : "_OTHER");
  if (!known) add("http.request.method_original", method);
}

void Span::add_network(http::Version version, const net::Address& peer) {
  add("network.protocol.version", http::version_name(version));
  if (!peer) return;
  add("network.peer.address", peer.ip(peer_));
  add("network.peer.port", peer.port());
}

void Span::add_server(std::string_view authority, uint16_t default_port) {
  auto server = parse_host_port(authority, default_port);
  if (!server || server->host.empty()) return;
  add("server.address", server_ = std::move(server->host));
  add("server.port", server->port);
}

void Span::add_outcome(int status, proxy::Cause cause, bool failed) {
  add("http.response.status_code", status);
  error.clear();
  if (failed)
    error = cause != proxy::Cause::kNone ? std::string(cause_name(cause)) : std::to_string(status);
  add("error.type", error);
}

void Span::describe_request(const Event& event) {
  if (!event.route_path.empty()) name.append(" ").append(event.route_path);
  remote = event.client;
  remote_name = "";
  add("http.route", event.route_path);
  add("url.scheme", event.tls ? "https" : "http");
  add("url.path", event.path());
  add("url.query", url_ = event.query());
  add_server(event.host, event.tls ? 443 : 80);
  if (event.client) add("client.address", event.client.ip(client_));
  add("user_agent.original", event.user_agent);
  add_network(event.version, event.peer);
  const bool broken = event.cause == proxy::Cause::kClientGone ||
                      event.cause == proxy::Cause::kClientTimeout ||
                      event.cause == proxy::Cause::kShutdown;
  add_outcome(event.status, event.cause, broken || is_error(event.status, event.cause));
  add("minke.object", event.object);
  add("minke.listener", event.listener);
  add("minke.conditions", event.conditions);
  add("minke.share", event.share);
  add("minke.location", event.location);
  add("minke.cause", cause_name(event.cause));
}

void Span::describe_try(const Event& event) {
  const proxy::Try& attempt = event.last_try;
  const std::string query = event.query();
  remote = attempt.endpoint;
  remote_name = event.backend;
  url_.assign("http://").append(event.host).append(event.path());
  if (!query.empty()) url_.append("?").append(query);
  add("url.full", url_);
  add_server(event.host, 80);
  add_network(attempt.version, attempt.endpoint);
  add("http.request.resend_count", event.tries - 1);
  add_outcome(attempt.status, attempt.failure,
              attempt.status >= 400 || attempt.failure != proxy::Cause::kNone);
}

void Span::assign(const Event& event, const WallClock& clock) {
  const bool is_try = event.kind == Event::Kind::kTry;
  const auto unix_ns = [&](net::Time time) -> uint64_t {
    return std::chrono::nanoseconds(clock.at(time).time_since_epoch()).count();
  };
  trace_id = event.trace.trace_id;
  id = is_try ? event.trace.try_id : event.trace.span_id;
  parent_id = is_try ? event.trace.span_id : event.trace.caller_id;
  trace_state = event.trace_state;
  kind = is_try ? kClient : kServer;
  start_ns = unix_ns(is_try ? event.last_try.start : event.start);
  end_ns = unix_ns(is_try ? event.last_try.end : event.end);
  attributes.clear();
  add_method(event.method);
  is_try ? describe_try(event) : describe_request(event);
  add("minke.backend", event.backend);
}

}  // namespace minke::observe
