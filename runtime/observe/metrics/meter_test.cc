#include "runtime/observe/metrics/meter.h"

#include <catch2/catch.hpp>
#include <cstdlib>

#include "runtime/observe/metrics/exposition.h"
#include "runtime/observe/trace/tracer.h"

namespace {
thread_local size_t allocations = 0;
}

// Not inlined, or GCC takes the pairs for mismatches.
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(size_t size) { return operator new(size, std::nothrow); }
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, size_t /*size*/) noexcept { std::free(block); }

namespace minke::observe {
namespace {

using namespace std::chrono_literals;
using Catch::Contains;

proxy::RouteLabel api_route() { return {.backend = "shop/api:80", .object = "Ingress/shop/api"}; }

proxy::RequestRecord answered(const proxy::RouteLabel& route, int status,
                              net::Duration took = 1ms) {
  return {.method = "GET",
          .target = "/api/1",
          .route = &route,
          .match = {.id = 1, .path = "/api"},
          .tries = 1,
          .status = status,
          .end = net::Time(took)};
}

std::string scrape(const Metrics& metrics) {
  Exposition out;
  expose_traffic(metrics, out);
  return out.take();
}

TEST_CASE("a warm request allocates nothing, though it is counted, traced and logged") {
  Metrics metrics;
  Meter meter(metrics);
  Outbox outbox(2, 2);
  EventQueue& queue = outbox.add_queue();
  Tracer tracer({.write = kAllFormats}, queue);
  const proxy::RouteLabel route = api_route();
  const http::Fields sent{
      {"traceparent", "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01"},
      {"tracestate", "first=a-rather-long-value,second=2"},
      {"user-agent", "a client with a long name"}};
  proxy::RequestRecord request = answered(route, 200);
  request.fields = sent;
  http::Fields forwarded;
  size_t taken = 0;
  const auto serve = [&] {
    TraceContext context = tracer.start_request(request);
    tracer.send_try(context, forwarded = sent);
    tracer.end_try(context, request);
    tracer.end_request(context, request);
    meter.count_request(request);
    outbox.take_batch([&](const Event&) { ++taken; });
  };
  const size_t when_cold = allocations;
  serve();
  const size_t when_warm = allocations;
  for (int i = 0; i < 10; ++i) serve();
  const size_t at_end = allocations;
  CHECK(when_warm > when_cold);
  CHECK(at_end == when_warm);
  CHECK(taken == 22);
}

TEST_CASE("workers' counts are summed, and a bucket holds its upper bound") {
  Metrics metrics;
  Meter first(metrics), second(metrics);
  const proxy::RouteLabel first_route = api_route(), second_route = api_route();
  first.count_request(answered(first_route, 200, 1ms));
  second.count_request(answered(second_route, 204, 1ms + 1ns));
  second.count_request(answered(second_route, 299, 61s));
  second.count_request(answered(second_route, 999));
  const std::string text = scrape(metrics);
  const std::string labels = R"({object="Ingress/shop/api",backend="shop/api:80",status_class=")";
  CHECK_THAT(text, Contains("minke_requests_total" + labels + "2xx\"} 3\n"));
  CHECK_THAT(text, Contains("minke_requests_total" + labels + "5xx\"} 1\n"));
  CHECK_THAT(text, Contains(labels + "2xx\",le=\"0.001\"} 1\n"));
  CHECK_THAT(text, Contains(labels + "2xx\",le=\"60\"} 2\n"));
  CHECK_THAT(text, Contains(labels + "2xx\",le=\"+Inf\"} 3\n"));
  CHECK_THAT(text, Contains("_sum" + labels + "2xx\"} 61.002001\n"));
}

TEST_CASE("a series goes once it is due and no request holds it, unless it comes back") {
  SeriesSet<StreamCounts> set;
  const net::Time now = net::Clock::now();
  auto held = set.counts_for({"held"}, 0, 1);
  for (const char* name : {"kept", "gone", "back"}) set.counts_for({name}, 0, 1)->connections.add();
  set.keep_only({series_id({"kept"})});
  set.counts_for({"late"}, 0, 1)->connections.add();
  set.retire(now, 1s);
  CHECK(set.all().size() == 5);
  set.keep_only({series_id({"kept"}), series_id({"back"})});
  set.retire(now + 1s, 1s);
  CHECK(set.all().size() == 3);
  held.reset();
  set.retire(now + 1h, 1s);
  CHECK(set.all().size() == 3);
  set.retire(now + 1h + 1s, 1s);
  CHECK(set.all().size() == 2);
  CHECK(set.counts_for({"back"}, 0, 1)->connections.get() == 1);
}

TEST_CASE(
    "a route's counts last while it is in the table, and routes that left give up their room") {
  RouteCounts counts;
  const auto id_of = [](int route) { return hash64(std::to_string(route)); };
  const uint64_t steady = id_of(-1);
  for (int table = 0; table < 100; ++table) {
    std::vector<uint64_t> live{steady};
    for (int i = 0; i < 100; ++i) live.push_back(id_of(100 * table + i));
    std::ranges::sort(live);
    counts.keep_only(live);
    for (const uint64_t id : live) {
      counts.count_request(id);
      counts.count_request(id);
      counts.count_error(id, net::Time(1s));
    }
  }
  const auto readings = counts.read(net::Time(1s));
  CHECK((readings.size() > 100 && readings.size() < 500));
  REQUIRE(std::ranges::count(readings, steady, &RouteCounts::Reading::id) == 1);
  for (const RouteCounts::Reading& route : readings) {
    const uint64_t tables = route.id == steady ? 100 : 1;
    REQUIRE((route.requests == 2 * tables && route.errors == tables));
  }
}

TEST_CASE("only the endpoints that failed last are remembered") {
  FailingEndpoints failing;
  for (uint16_t port = 1; port <= 1000; ++port) {
    failing.note(
        {.endpoint = *net::Address::parse("127.0.0.1", port), .end = net::Time(port * 1s)});
  }
  REQUIRE(failing.list().size() == FailingEndpoints::kMost);
  for (const EndpointFailures& each : failing.list())
    REQUIRE((each.count == 1 && each.endpoint.port() > 1000 - FailingEndpoints::kMost));
}

TEST_CASE("one error now outweighs a flood that has ended") {
  RecentRate flood, single;
  const net::Time start(1h);
  for (int i = 0; i < 60'000; ++i) flood.note(start + i * 1ms);
  CHECK(flood.at(start + 1min).per_second == Approx(1000).epsilon(0.01));
  single.note(start + 2min);
  CHECK(single.at(start + 2min) > flood.at(start + 2min));
  CHECK(single.at(start + 48h) > flood.at(start + 48h));
}

TEST_CASE("a label stays one line of UTF-8") {
  CHECK(label_text({{"a", "q\"b\\n\n\xff é"}, {"b", ""}}) == R"(a="q\"b\\n\\n\\xff é",b="")");
}

}  // namespace
}  // namespace minke::observe
