#include "runtime/observe/access_line.h"

#include "runtime/observe/output/json_writer.h"

namespace minke::observe {
namespace {

double milliseconds_between(net::Time from, net::Time to) {
  return std::chrono::round<std::chrono::microseconds>(to - from).count() / 1000.0;
}

void write_request(JsonWriter& json, const Event& event) {
  json.text("protocol", std::string("HTTP/").append(http::version_name(event.version)));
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
    json.number("first_byte_ms", milliseconds_between(event.start, event.response_start));
  }
  if (event.tries > 0) {
    const proxy::Try& last = event.last_try;
    if (last.connected != net::Time())
      json.number("connect_ms", milliseconds_between(last.start, last.connected));
    json.number("backend_ms", milliseconds_between(last.start, last.end));
    if (last.endpoint) json.text("endpoint", last.endpoint.to_string());
    json.number("tries", event.tries);
  }
  if (event.trace.trace_id) json.text("trace_id", hex(event.trace.trace_id));
  if (event.trace.span_id != 0 && event.trace.sampled == true)
    json.text("span_id", hex(event.trace.span_id));
  json.text_if_any("user_agent", event.user_agent);
}

}  // namespace

void append_access_line(std::string& out, const Event& event, const WallClock& clock) {
  JsonWriter json(out);
  json.object("", [&] {
    json.text("time", time_text(clock.at(event.start)));
    if (event.client) json.text("client", event.client.ip());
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
    json.number("duration_ms", milliseconds_between(event.start, event.end));
    write_exchange(json, event);
  });
  out += '\n';
}

}  // namespace minke::observe
