#include "runtime/observe/trace/propagation.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "runtime/observe/trace/sampler.h"

namespace minke::observe {
namespace {

const std::string kTrace = "0123456789abcdef00000000000000aa";
const std::string kCaller = "00000000000000bb";

// "TRACE CALLER DECISION", with "-" for what is missing.
std::string context_text(const http::Fields& fields, Formats formats = kAllFormats) {
  const TraceContext context = read_context(fields, formats);
  return fmt::format("{} {} {}", context.trace_id ? hex(context.trace_id) : "-",
                     context.caller_id != 0 ? hex(context.caller_id) : "-",
                     context.debug      ? "debug"
                     : !context.sampled ? "-"
                     : *context.sampled ? "yes"
                                        : "no");
}

std::string continued(std::string_view decision) {
  return fmt::format("{} {} {}", kTrace, kCaller, decision);
}
std::string with_ids_in(std::string_view form) {
  return fmt::format(fmt::runtime(form), kTrace, kCaller);
}

TEST_CASE("traceparent is continued") {
  CHECK(context_text({{"TraceParent", with_ids_in("00-{}-{}-01")}}) == continued("yes"));
  CHECK(context_text({{"traceparent", with_ids_in("00-{}-{}-fe")}}) == continued("no"));
  CHECK(context_text({{"traceparent", with_ids_in("cc-{}-{}-01-more")}}) == continued("yes"));
}

TEST_CASE("an invalid traceparent starts a new trace") {
  for (const char* form :
       {"ff-{}-{}-01", "00-{}-{}-01-more", "cc-{}-{}-01.more", "00-{}-{}-0G", "00-{}-{}-1",
        "0A-{}-{}-01", "00-{0}-0000000000000000-01", "00-00000000000000000000000000000000-{1}-01",
        "00-0123456789ABCDEF00000000000000aa-{1}-01", "00_{}-{}-01", ""}) {
    CAPTURE(form);
    CHECK(context_text({{"traceparent", with_ids_in(form)}}) == "- - -");
  }
  const std::string valid = with_ids_in("00-{}-{}-01");
  CHECK(context_text({{"traceparent", valid}, {"traceparent", valid}}) == "- - -");
}

TEST_CASE("B3 is read in both forms, and may carry only a decision") {
  CHECK(context_text({{"b3", with_ids_in("{}-{}")}}) == continued("-"));
  CHECK(context_text({{"b3", with_ids_in("{0}-{1}-d-{1}")}}) == continued("debug"));
  CHECK(context_text({{"b3", "0"}}) == "- - no");
  CHECK(context_text({{"b3", with_ids_in("{}-{}-x")}}) == "- - -");
  CHECK(context_text({{"b3", "abc-def-1"}}) == "- - -");
  CHECK(context_text({{"b3", with_ids_in("{}-{}-1-zz")}}) == "- - -");
  CHECK(context_text({{"b3", "0"},
                      {"X-B3-TraceId", kTrace},
                      {"X-B3-SpanId", kCaller},
                      {"X-B3-Sampled", "1"}}) == continued("no"));
  CHECK(context_text(
            {{"X-B3-TraceId", kTrace}, {"X-B3-SpanId", kCaller}, {"X-B3-Sampled", "true"}}) ==
        continued("yes"));
  CHECK(context_text({{"X-B3-TraceId", kTrace}, {"X-B3-SpanId", kCaller}, {"X-B3-Flags", "1"}}) ==
        continued("debug"));
  CHECK(context_text({{"X-B3-Sampled", "0"}, {"X-B3-Sampled", "1"}}) == "- - no");
  CHECK(context_text({{"X-B3-TraceId", kTrace}}) == "- - -");
}

TEST_CASE("Jaeger's short ids are padded") {
  CHECK(context_text({{"uber-trace-id", "123456789abcdef00000000000000aa:bb:0:1"}}) ==
        continued("yes"));
  CHECK(context_text({{"uber-trace-id", with_ids_in("{}%3A{}%3A0%3A3")}}) == continued("debug"));
  CHECK(context_text({{"uber-trace-id", with_ids_in("{}:{}:0")}}) == "- - -");
  CHECK(context_text({{"uber-trace-id", with_ids_in("1{}:{}:0:1")}}) == "- - -");
}

TEST_CASE("the first valid format wins, among those that are asked for") {
  const std::string w3c = with_ids_in("00-{}-{}-00");
  const std::string b3 = with_ids_in("{}-{}-1");
  CHECK(context_text({{"b3", b3}, {"traceparent", w3c}}) == continued("no"));
  CHECK(context_text({{"b3", b3}, {"traceparent", w3c}}, kB3) == continued("yes"));
  CHECK(context_text({{"b3", b3}, {"traceparent", "broken"}}) == continued("yes"));
}

TEST_CASE("tracestate is joined, checked and cut at a member") {
  std::string scratch;
  const auto state = [&](const http::Fields& fields) {
    return std::string(read_trace_state(fields, scratch));
  };
  CHECK(state({{"tracestate", "a=1, ,b@c= 2"}, {"TraceState", "d=3"}}) == "a=1,b@c= 2,d=3");
  for (const char* invalid : {"a=1,B=2", "a", "a=", "a=b=c", "@a=1"})
    CHECK(state({{"tracestate", invalid}}).empty());
  std::string many;
  for (int i = 0; i < 32; ++i) many += fmt::format("k{:02}={:016},", i, i);
  CHECK(state({{"tracestate", many}}) == many.substr(0, 24 * 21 - 1));
  CHECK(state({{"tracestate", many + "one=more"}}).empty());
}

TEST_CASE("what is written reads back, in every format") {
  std::mt19937_64 random(7);
  ContextWriter writer;
  for (int i = 0; i < 200; ++i) {
    const TraceContext sent{.trace_id = {i % 3 == 0 ? 0 : random(), random()},
                            .span_id = random(),
                            .try_id = random(),
                            .sampled = i % 2 == 0,
                            .debug = i % 4 == 0,
                            .received = kAllFormats};
    http::Fields fields{{"X-B3-ParentSpanId", "old"}, {"accept", "*/*"}, {"tracestate", "void=1"}};
    writer.write(sent, kAllFormats, fields);
    REQUIRE(fields.size() == 8);
    REQUIRE(fields[0].name == "accept");
    for (const Formats format : {kW3c, kB3, kB3Multi, kJaeger}) {
      const TraceContext read = read_context(fields, format);
      REQUIRE((read.trace_id == sent.trace_id && read.caller_id == sent.try_id &&
               read.sampled == sent.sampled));
      REQUIRE(read.debug == (sent.debug && format != kW3c));
    }
  }
}

TEST_CASE("a sampler keeps its share of new traces, and follows the caller unless told not to") {
  std::mt19937_64 random(7);
  const auto kept = [&](Sampler sampler, std::optional<bool> caller) {
    int count = 0;
    for (int i = 0; i < 100'000; ++i)
      count += sampler.samples({.trace_id = {1, random()}, .sampled = caller}) ? 1 : 0;
    return count;
  };
  CHECK(kept({0.01}, std::nullopt) == Approx(1000).margin(120));
  CHECK(kept({0}, std::nullopt) == 0);
  CHECK(kept({1}, std::nullopt) == 100'000);
  CHECK(kept({0}, true) == 100'000);
  CHECK(kept({1}, false) == 0);
  CHECK(kept({0, false}, true) == 0);
}

}  // namespace
}  // namespace minke::observe
