#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/observe/trace/propagation.h"

namespace minke::observe {
namespace {

using std::nullopt;
using std::optional;
using std::string_view;

// Takes the text up to the separator, and the separator.
string_view pop(string_view& text, string_view separator) {
  const string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + separator.size()));
  return piece;
}

// Up to 16 lowercase digits.
optional<uint64_t> read_hex(string_view digits) {
  if (digits.empty() || digits.size() > 16) return nullopt;
  uint64_t value = 0;
  for (const char c : digits) {
    if (!is_digit(c) && (c < 'a' || c > 'f')) return nullopt;
    value = value << 4 | (is_digit(c) ? c - '0' : c - 'a' + 10);
  }
  return value;
}

optional<TraceContext> with_ids(string_view trace, string_view span) {
  const size_t high_digits = trace.size() - std::min<size_t>(trace.size(), 16);
  const optional<uint64_t> high = high_digits == 0 ? 0 : read_hex(trace.substr(0, high_digits));
  const optional<uint64_t> low = read_hex(trace.substr(high_digits));
  const SpanId caller = read_hex(span).value_or(0);
  if (!high || !low || (*high | *low) == 0 || caller == 0) return nullopt;
  return TraceContext{.trace_id = {*high, *low}, .caller_id = caller};
}

optional<TraceContext> read_w3c(http::FieldSpan fields) {
  const auto is_parent = [](const http::HeaderField& field) {
    return equals_ignoring_case(field.name, "traceparent");
  };
  if (std::ranges::count_if(fields, is_parent) != 1) return nullopt;
  const string_view text = std::ranges::find_if(fields, is_parent)->value;
  if (text.size() < 55 || text[2] != '-' || text[35] != '-' || text[52] != '-') return nullopt;
  const uint64_t version = read_hex(text.substr(0, 2)).value_or(0xff);
  const optional<uint64_t> flags = read_hex(text.substr(53, 2));
  // A later version may add to the end.
  if (version == 0xff || !flags || (text.size() > 55 && (version == 0 || text[55] != '-')))
    return nullopt;
  optional<TraceContext> context = with_ids(text.substr(3, 32), text.substr(36, 16));
  if (!context) return nullopt;
  context->sampled = (*flags & 1) != 0;
  context->random_id = (*flags & 2) != 0;
  context->has_state = http::find(fields, "tracestate") != nullptr;
  return context;
}

// B3 may carry a decision and no ids.
optional<TraceContext> b3_context(string_view trace, string_view span, string_view decision) {
  const bool whole = (trace.size() == 16 || trace.size() == 32) && span.size() == 16;
  optional<TraceContext> context = whole ? with_ids(trace, span) : nullopt;
  if (trace.empty() && span.empty() && !decision.empty()) context.emplace();
  if (!context || decision.empty()) return context;
  context->debug = decision == "d";
  context->sampled = context->debug || decision == "1" || decision == "true";
  return *context->sampled || decision == "0" || decision == "false" ? context : nullopt;
}

string_view value_of(http::FieldSpan fields, string_view name) {
  const http::HeaderField* field = http::find(fields, name);
  return field != nullptr ? field->value : "";
}

optional<TraceContext> read_b3(http::FieldSpan fields) {
  string_view rest = value_of(fields, "b3");
  if (!rest.contains('-')) return b3_context("", "", rest);
  const string_view trace = pop(rest, "-");
  const string_view span = pop(rest, "-");
  const string_view decision = pop(rest, "-");
  const bool parent_is_valid = rest.empty() || (rest.size() == 16 && read_hex(rest));
  return parent_is_valid ? b3_context(trace, span, decision) : nullopt;
}

optional<TraceContext> read_b3_multi(http::FieldSpan fields) {
  return b3_context(value_of(fields, "x-b3-traceid"), value_of(fields, "x-b3-spanid"),
                    value_of(fields, "x-b3-flags") == "1" ? "d" : value_of(fields, "x-b3-sampled"));
}

optional<TraceContext> read_jaeger(http::FieldSpan fields) {
  string_view rest = value_of(fields, "uber-trace-id");
  const string_view colon = rest.contains(':') ? ":" : rest.contains("%3a") ? "%3a" : "%3A";
  const string_view trace = pop(rest, colon);
  const string_view span = pop(rest, colon);
  pop(rest, colon);  // The caller's parent.
  const optional<uint64_t> flags = read_hex(rest);
  optional<TraceContext> context = with_ids(trace, span);
  if (!context || !flags) return nullopt;
  context->debug = (*flags & 2) != 0;
  context->sampled = (*flags & 3) != 0;
  return context;
}

bool is_state_member(string_view member) {
  const string_view key = pop(member, "=");
  const auto starts_key = [](char c) { return is_lower(c) || is_digit(c); };
  const auto in_key = [&](char c) { return starts_key(c) || string_view("_*/@-").contains(c); };
  const auto in_value = [](char c) { return c >= ' ' && c <= '~' && c != '='; };
  return !key.empty() && key.size() <= 256 && starts_key(key[0]) &&
         std::ranges::all_of(key, in_key) && !member.empty() && member.size() <= 256 &&
         std::ranges::all_of(member, in_value);
}

}  // namespace

Formats format_of(string_view name) {
  const auto is = [&](string_view known) { return equals_ignoring_case(name, known); };
  switch (name.empty() ? 0 : to_lower(name[0])) {
    case 't':
      return is("traceparent") || is("tracestate") ? kW3c : 0;
    case 'b':
      return is("b3") ? kB3 : 0;
    case 'x':
      return equals_ignoring_case(name.substr(0, 5), "x-b3-") ? kB3Multi : 0;
    case 'u':
      return is("uber-trace-id") ? kJaeger : 0;
    default:
      return 0;
  }
}

TraceContext read_context(http::FieldSpan fields, Formats formats) {
  constexpr std::array kReaders{std::pair{kW3c, &read_w3c}, std::pair{kB3, &read_b3},
                                std::pair{kB3Multi, &read_b3_multi},
                                std::pair{kJaeger, &read_jaeger}};
  Formats received = 0;
  for (const http::HeaderField& field : fields) received |= format_of(field.name) & formats;
  if (received == 0) return {};
  optional<TraceContext> best;
  for (const auto& [format, read] : kReaders) {
    optional<TraceContext> found = (received & format) != 0 ? read(fields) : nullopt;
    if (!found) continue;
    if (best) {  // It had only a decision, which stands.
      found->sampled = best->sampled;
      found->debug = best->debug;
    }
    best = found;
    if (best->trace_id) break;
  }
  TraceContext context = best.value_or(TraceContext());
  context.received = received;
  return context;
}

string_view read_trace_state(http::FieldSpan fields, std::string& out) {
  constexpr size_t kMaxMembers = 32;
  constexpr size_t kMaxBytes = 512;
  out.clear();
  size_t members = 0;
  for (const http::HeaderField& field : fields) {
    if (!equals_ignoring_case(field.name, "tracestate")) continue;
    for (string_view rest = field.value; !rest.empty();) {
      const string_view member = trim(pop(rest, ","));
      if (member.empty()) continue;
      if (++members > kMaxMembers || !is_state_member(member)) return {};
      const string_view comma = out.empty() ? "" : ",";
      if (out.size() + comma.size() + member.size() <= kMaxBytes) out.append(comma).append(member);
    }
  }
  return out;
}

}  // namespace minke::observe
