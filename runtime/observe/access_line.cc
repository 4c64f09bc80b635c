#include "runtime/observe/access_line.h"

#include "runtime/observe/output/json_writer.h"

namespace minke::observe {
namespace {

uint64_t microseconds_between(net::Time from, net::Time to) {
  return std::chrono::round<std::chrono::microseconds>(to - from).count();
}

void write_request(JsonWriter& json, const Event& event) {
  json.text("protocol", std::string("HTTP/") += http::version_name(event.version));
  json.text("scheme", event.tls ? "https" : "http");
  json.text_if_any("method", event.method);
  json.text_if_any("host", event.host);
  json.text_if_any("path", event.path());
  json.text_if_any("query", event.query());
  json.number("status", event.status);
  json.text_if_any("location", event.location);
}

void write_exchange(JsonWriter& json, const Event& event) {
  if (event.response_start != net::Time()) {
    json.thousandths("first_byte_ms", microseconds_between(event.start, event.response_start));
  }
  if (event.tries > 0) {
    const proxy::Try& last = event.last_try;
    if (last.connected != net::Time())
      json.thousandths("connect_ms", microseconds_between(last.start, last.connected));
    json.thousandths("backend_ms", microseconds_between(last.start, last.end));
    net::Address::Text endpoint;
    if (last.endpoint) json.text("endpoint", last.endpoint.to_string(endpoint));
    json.number("tries", event.tries);
  }
  if (event.trace.trace_id) json.text("trace_id", hex(event.trace.trace_id));
  if (event.trace.span_id != 0 && event.trace.sampled == true)
    json.text("span_id", hex(event.trace.span_id));
  json.text_if_any("user_agent", event.user_agent);
}

}  // namespace

void append_access_line(net::Buffer& out, const Event& event, const WallClock& clock) {
  net::Address::IpText ip;
  TimeText time;
  JsonWriter json(out);
  json.object("", [&] {
    json.text("time", time_text(clock.at(event.start), time));
    if (event.client) json.text("client", event.client.ip(ip));
    if (event.kind != Event::Kind::kRelay) {
      write_request(json, event);
    } else {
      json.text("protocol", "TCP");
      json.text_if_any("host", event.host);
    }
    json.text_if_any("cause", cause_name(event.cause));
    json.text_if_any("listener", event.listener);
    json.text_if_any("object", event.object);
    json.text_if_any("route", event.route_path);
    json.text_if_any("conditions", event.conditions);
    json.text_if_any("backend", event.backend);
    json.text_if_any("share", event.share);
    json.number("request_bytes", event.request_bytes);
    json.number("response_bytes", event.response_bytes);
    json.thousandths("duration_ms", microseconds_between(event.start, event.end));
    write_exchange(json, event);
  });
  out.append("\n");
}

}  // namespace minke::observe
