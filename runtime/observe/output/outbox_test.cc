#include "runtime/observe/output/outbox.h"

#include <catch2/catch.hpp>

namespace minke::observe {
namespace {

TEST_CASE("a full queue drops and counts, and takes more once it is emptied") {
  Outbox outbox(4, 4);
  EventQueue& queue = outbox.add_queue();
  for (uint64_t i = 0; i < 10; ++i) queue.push(proxy::RelayRecord{.request_bytes = i});
  std::vector<uint64_t> taken;
  const auto note = [&](const Event& event) { taken.push_back(event.request_bytes); };
  CHECK(outbox.take_batch(note));
  queue.push(proxy::RelayRecord{.request_bytes = 10});
  CHECK(!outbox.take_batch(note));
  CHECK(taken == std::vector<uint64_t>{0, 1, 2, 3, 10});
  CHECK(outbox.dropped() == 6);
}

TEST_CASE("every event of several workers arrives whole or is counted, by the end") {
  constexpr uint64_t kEach = 20'000;
  Outbox outbox(64, 16);
  uint64_t arrived = 0, torn = 0;
  const auto check = [&](const Event& event) {
    ++arrived;
    torn += event.object == std::to_string(event.request_bytes) ? 0 : 1;
  };
  const auto work = [](EventQueue& queue) {
    for (uint64_t i = 0; i < kEach; ++i) {
      const proxy::RouteLabel label{.object = std::to_string(i)};
      queue.push(proxy::RelayRecord{.route = &label, .request_bytes = i});
    }
  };
  {
    const Sender sender(outbox, [&] {
      outbox.run(std::chrono::hours(1), [&] { return outbox.take_batch(check); });
    });
    const std::jthread first(work, std::ref(outbox.add_queue())),
        second(work, std::ref(outbox.add_queue()));
  }
  CHECK(arrived + outbox.dropped() == 2 * kEach);
  CHECK(torn == 0);
}

TEST_CASE("an event owns its text, within bounds, and hides credentials") {
  std::string target = "/a?x=1&sig=secret&&ACCESS_TOKEN=secret&signature2=kept";
  Event event;
  event.assign(Event::Kind::kRequest, {.target = target}, {});
  target.assign(100'000, 'x');
  CHECK(event.path() == "/a");
  CHECK(event.query() == "x=1&sig=REDACTED&&ACCESS_TOKEN=REDACTED&signature2=kept");
  event.assign(Event::Kind::kRequest, {.host = target, .target = target}, {});
  CHECK(
      (event.target.size() == Event::kMaxTargetBytes && event.host.size() == Event::kMaxTextBytes));
}

}  // namespace
}  // namespace minke::observe
