// Input: a line "name:value" for each header. A traceparent is continued just when it follows the
// grammar. What the gateway then sends is well formed, and gives the next hop the same trace.
#include <re2/re2.h>

#include <algorithm>

#include "fuzz/harness/target.h"
#include "runtime/observe/trace/propagation.h"

namespace minke::fuzz {
namespace {

using observe::Formats;
using observe::TraceContext;

std::vector<std::string_view> values_of(http::FieldSpan fields, std::string_view name) {
  std::vector<std::string_view> values;
  for (const http::HeaderField& field : fields) {
    if (equals_ignoring_case(field.name, name)) values.push_back(field.value);
  }
  return values;
}

void check_traceparent(http::FieldSpan fields) {
  static const RE2 kGrammar(R"((?s)([0-9a-f]{2})-([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}(-.*)?)",
                            RE2::Latin1);
  const auto values = values_of(fields, "traceparent");
  std::string version, trace, span, more;
  const bool valid = values.size() == 1 &&
                     RE2::FullMatch(values[0], kGrammar, &version, &trace, &span, &more) &&
                     version != "ff" && (version != "00" || more.empty()) &&
                     trace != std::string(32, '0') && span != std::string(16, '0');
  const TraceContext context = observe::read_context(fields, observe::kW3c);
  require(static_cast<bool>(context.trace_id) == valid,
          "a traceparent is continued just when it is valid");
  require(!valid || (hex(context.trace_id) == trace && observe::hex(context.caller_id) == span),
          "the ids are the written ones");
}

void check_sent(http::FieldSpan sent, const TraceContext& context) {
  static const RE2 kState(
      R"([a-z0-9][-\w*/@]*=[ -+\--<>-~]+(,[a-z0-9][-\w*/@]*=[ -+\--<>-~]+){0,31})", RE2::Latin1);
  for (const std::string_view state : values_of(sent, "tracestate")) {
    require(context.has_state && state.size() <= 512 && RE2::FullMatch(state, kState),
            "a tracestate goes on only if valid", state);
  }
  for (const Formats format : {observe::kW3c, observe::kB3, observe::kB3Multi, observe::kJaeger}) {
    const TraceContext next = observe::read_context(sent, format);
    require(next.trace_id == context.trace_id && next.caller_id == context.try_id &&
                next.sampled == context.sampled,
            "every format gives the next hop the same trace");
  }
}

}  // namespace

void check_input(std::string_view input) {
  http::Fields fields;
  for (const std::string_view line : split(input, '\n')) {
    const std::string_view name = line.substr(0, line.find(':'));
    if (name.size() < line.size()) fields.push_back({name, line.substr(name.size() + 1)});
  }
  check_traceparent(fields);

  TraceContext context = observe::read_context(fields, observe::kAllFormats);
  if (!context.trace_id) context.trace_id = {1, 2};
  context.span_id = 3;
  context.try_id = 4;
  context.sampled = context.sampled.value_or(false);
  const auto is_foreign = [](const http::HeaderField& field) {
    return observe::format_of(field.name) == 0;
  };
  const auto foreign = std::ranges::count_if(fields, is_foreign);
  observe::ContextWriter writer;
  writer.write(context, observe::kAllFormats, fields);
  require(std::ranges::count_if(fields, is_foreign) == foreign, "other headers stay");
  check_sent(fields, context);
}

}  // namespace minke::fuzz
