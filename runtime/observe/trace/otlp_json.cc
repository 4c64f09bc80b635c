// OTLP's JSON encoding: ids are hexadecimal, enums are numbers, and 64-bit integers are strings.
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/base/version.h"
#include "runtime/observe/output/json_writer.h"
#include "runtime/observe/trace/encodings.h"

namespace minke::observe {
namespace {

void write_attribute(JsonWriter& json, const Attribute& attribute) {
  json.object("", [&] {
    json.text("key", attribute.key);
    json.object("value", [&] {
      if (const auto* text = std::get_if<std::string_view>(&attribute.value))
        return json.text("stringValue", *text);
      json.text("intValue", std::to_string(std::get<uint64_t>(attribute.value)));
    });
  });
}

void write_otlp_span(JsonWriter& json, const Span& span) {
  json.text("traceId", hex(span.trace_id));
  json.text("spanId", hex(span.id));
  json.text_if_any("traceState", span.trace_state);
  if (span.parent_id != 0) json.text("parentSpanId", hex(span.parent_id));
  json.text("name", span.name);
  json.number("kind", static_cast<int>(span.kind));
  json.text("startTimeUnixNano", std::to_string(span.start_ns));
  json.text("endTimeUnixNano", std::to_string(span.end_ns));
  json.array("attributes", [&] {
    for (const Attribute& attribute : span.attributes) write_attribute(json, attribute);
  });
  if (!span.error.empty()) json.object("status", [&] { json.number("code", kOtlpStatusError); });
}

void write_scope_spans(JsonWriter& json, const Spans& spans) {
  json.object("scope", [&] {
    json.text("name", kScopeName);
    json.text("version", version());
  });
  json.array("spans", [&] {
    spans([&](const Span& span) { json.object("", [&] { write_otlp_span(json, span); }); });
  });
}

void write_resource_spans(JsonWriter& json, const Resource& resource, const Spans& spans) {
  json.object("resource", [&] {
    json.array("attributes", [&] {
      for (const auto& [key, value] : resource) write_attribute(json, {key, value});
    });
  });
  json.array("scopeSpans", [&] { json.object("", [&] { write_scope_spans(json, spans); }); });
}

}  // namespace

net::Buffer encode_otlp_json(const Resource& resource, const Spans& spans) {
  net::Buffer body;
  JsonWriter json(body);
  json.object("", [&] {
    json.array("resourceSpans",
               [&] { json.object("", [&] { write_resource_spans(json, resource, spans); }); });
  });
  return body;
}

uint64_t rejected_in_otlp_json(std::string_view answer) {
  // An ordered object would copy its members as it grows, by a recursion as deep as they are.
  const auto json = nlohmann::json::parse(answer, nullptr, /*allow_exceptions=*/false);
  if (!json.contains("partialSuccess") || !json["partialSuccess"].contains("rejectedSpans"))
    return 0;
  const auto& count = json["partialSuccess"]["rejectedSpans"];
  if (count.is_string()) return parse_integer<uint64_t>(count.get<std::string>()).value_or(0);
  return count.is_number_unsigned() ? count.get<uint64_t>() : 0;
}

}  // namespace minke::observe
