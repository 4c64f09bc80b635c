// Zipkin's API, version 2.
#include <algorithm>

#include "runtime/observe/output/json_writer.h"
#include "runtime/observe/trace/encodings.h"

namespace minke::observe {
namespace {

void write_remote(JsonWriter& json, const Span& span) {
  json.text_if_any("serviceName", span.remote_name);
  if (!span.remote) return;
  span.remote.is_v6() ? json.text("ipv6", span.remote.ip()) : json.text("ipv4", span.remote.ip());
  if (span.remote.port() != 0) json.number("port", span.remote.port());
}

void write_tags(JsonWriter& json, const Resource& resource, const Span& span) {
  for (const auto& [key, value] : span.attributes) {
    const auto* text = std::get_if<std::string_view>(&value);
    json.text_under(key, text != nullptr ? *text : std::to_string(std::get<uint64_t>(value)));
  }
  json.text_if_any("error", span.error);
  for (const auto& [key, value] : resource) {
    const bool taken =
        key == "service.name" || key == "error" ||
        std::ranges::find(span.attributes, key, &Attribute::key) != span.attributes.end();
    if (!taken) json.text_under(key, value);
  }
}

void write_zipkin_span(JsonWriter& json, const Resource& resource, const Span& span) {
  json.text("traceId", span.trace_id.high != 0 ? hex(span.trace_id) : hex(span.trace_id.low));
  json.text("id", hex(span.id));
  if (span.parent_id != 0) json.text("parentId", hex(span.parent_id));
  json.text("name", span.name);
  json.text("kind", span.kind == Span::kServer ? "SERVER" : "CLIENT");
  json.number("timestamp", span.start_ns / 1000);
  json.number("duration", std::max<uint64_t>(span.end_ns / 1000 - span.start_ns / 1000, 1));
  json.object("localEndpoint", [&] { json.text("serviceName", resource.at("service.name")); });
  json.object("remoteEndpoint", [&] { write_remote(json, span); });
  json.object("tags", [&] { write_tags(json, resource, span); });
}

}  // namespace

net::Buffer encode_zipkin(const Resource& resource, const Spans& spans) {
  net::Buffer body;
  JsonWriter json(body);
  json.array("", [&] {
    spans([&](const Span& span) {
      json.object("", [&] { write_zipkin_span(json, resource, span); });
    });
  });
  return body;
}

}  // namespace minke::observe
