#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace minke::observe {

// Ids are never 0, which stands for none.
using SpanId = uint64_t;

struct TraceId {
  uint64_t high = 0;  // 0 in the 64-bit ids of B3 and Jaeger.
  uint64_t low = 0;

  explicit operator bool() const { return (high | low) != 0; }
  bool operator==(const TraceId&) const = default;
};

// Kinds of trace header, as bits.
using Formats = uint8_t;
inline constexpr Formats kW3c = 1;      // traceparent, tracestate
inline constexpr Formats kB3 = 2;       // b3
inline constexpr Formats kB3Multi = 4;  // X-B3-*
inline constexpr Formats kJaeger = 8;   // uber-trace-id
inline constexpr Formats kAllFormats = kW3c | kB3 | kB3Multi | kJaeger;

// One request's place in its trace.
struct TraceContext {
  TraceId trace_id;
  SpanId caller_id = 0;  // The parent of the server span.
  SpanId span_id = 0;    // The server span.
  SpanId try_id = 0;     // The client span of the current try.
  std::optional<bool> sampled;
  bool debug = false;
  bool random_id = false;  // The caller's promise, in traceparent.
  bool has_state = false;  // A tracestate came, with a traceparent that is continued.
  Formats received = 0;    // Valid or not.
};

// Writes 16 hexadecimal digits, and returns their end.
inline char* write_hex(char* out, uint64_t id) {
  for (int i = 15; i >= 0; --i, id >>= 4) out[i] = "0123456789abcdef"[id & 15];
  return out + 16;
}

inline std::string hex(SpanId id) {
  std::string digits(16, '0');
  write_hex(digits.data(), id);
  return digits;
}

inline std::string hex(const TraceId& id) { return hex(id.high) + hex(id.low); }

}  // namespace minke::observe
