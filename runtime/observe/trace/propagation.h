// Reading and writing trace headers. Once warm, nothing here allocates.
#pragma once

#include <array>
#include <string>

#include "runtime/http/message.h"
#include "runtime/observe/trace/context.h"

namespace minke::observe {

// Which format a header belongs to, or 0.
Formats format_of(std::string_view name);

// The first valid context among these formats: traceparent, b3, X-B3-*, uber-trace-id. With none,
// it has no trace id, but may still hold B3's decision on sampling.
TraceContext read_context(http::FieldSpan fields, Formats formats);

// Joins the tracestate headers in `out`, cut to whole members within 512 bytes. Empty if invalid.
std::string_view read_trace_state(http::FieldSpan fields, std::string& out);

class ContextWriter {
 public:
  // Replaces the headers of these formats with ones that name `context.try_id` as the parent. Their
  // text lasts until the next call.
  void write(const TraceContext& context, Formats formats, http::Fields& fields);

 private:
  std::array<char, 256> text_{};
  std::string state_;
};

}  // namespace minke::observe
