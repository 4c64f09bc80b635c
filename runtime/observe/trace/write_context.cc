#include "runtime/observe/trace/propagation.h"

namespace minke::observe {
namespace {

// Writes one header's value after another into a buffer that has room for them all.
class HeaderValues {
 public:
  HeaderValues(char* buffer, http::Fields& fields)
      : start_(buffer), end_(buffer), fields_(fields) {}

  HeaderValues& text(std::string_view piece) {
    end_ += piece.copy(end_, piece.size());
    return *this;
  }

  HeaderValues& id(uint64_t value) {
    end_ = write_hex(end_, value);
    return *this;
  }

  // A 64-bit trace id stays one.
  HeaderValues& id(const TraceId& trace) {
    return (trace.high != 0 ? id(trace.high) : *this).id(trace.low);
  }

  void add_as(std::string_view name) {
    fields_.push_back({name, {start_, end_}});
    start_ = end_;
  }

 private:
  char* start_;
  char* end_;
  http::Fields& fields_;
};

void write_w3c(const TraceContext& context, HeaderValues& out) {
  constexpr std::string_view kFlags[] = {"-00", "-01", "-02", "-03"};
  out.text("00-").id(context.trace_id.high).id(context.trace_id.low).text("-").id(context.try_id);
  out.text(kFlags[(*context.sampled ? 1 : 0) + (context.random_id ? 2 : 0)]).add_as("traceparent");
}

void write_b3(const TraceContext& context, HeaderValues& out) {
  out.id(context.trace_id).text("-").id(context.try_id);
  out.text(context.debug      ? "-d-"
           : *context.sampled ? "-1-"
                              : "-0-")
      .id(context.span_id)
      .add_as("b3");
}

void write_b3_multi(const TraceContext& context, HeaderValues& out) {
  out.id(context.trace_id).add_as("x-b3-traceid");
  out.id(context.try_id).add_as("x-b3-spanid");
  out.id(context.span_id).add_as("x-b3-parentspanid");
  out.text(*context.sampled ? "1" : "0").add_as(context.debug ? "x-b3-flags" : "x-b3-sampled");
}

void write_jaeger(const TraceContext& context, HeaderValues& out) {
  out.id(context.trace_id).text(":").id(context.try_id);
  out.text(context.debug ? ":0:3" : *context.sampled ? ":0:1" : ":0:0").add_as("uber-trace-id");
}

}  // namespace

void ContextWriter::write(const TraceContext& context, Formats formats, http::Fields& fields) {
  const std::string_view state = context.has_state ? read_trace_state(fields, state_) : "";
  if (context.received != 0) {
    std::erase_if(fields, [&](const http::HeaderField& field) {
      return (format_of(field.name) & formats) != 0;
    });
  }
  HeaderValues values(text_.data(), fields);
  if ((formats & kW3c) != 0) write_w3c(context, values);
  if (!state.empty()) fields.push_back({"tracestate", state});
  if ((formats & kB3) != 0) write_b3(context, values);
  if ((formats & kB3Multi) != 0) write_b3_multi(context, values);
  if ((formats & kJaeger) != 0) write_jaeger(context, values);
}

}  // namespace minke::observe
