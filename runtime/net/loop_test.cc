#include "runtime/net/loop.h"

#include <sys/socket.h>

#include <catch2/catch.hpp>
#include <random>

#include "runtime/net/channel.h"

namespace minke::net {
namespace {

TEST_CASE("a buffer is a queue of bytes") {
  std::mt19937 random(1);
  Buffer buffer;
  std::string model;
  for (int step = 0; step < 5000; ++step) {
    const std::string piece(random() % 3000, static_cast<char>(step));
    buffer.append(piece, "|");
    model += piece + "|";
    const size_t count = std::min<size_t>(model.size(), random() % 3100);
    buffer.consume(count);
    model.erase(0, count);
    REQUIRE((buffer.view() == model));
  }
}

struct Alarm {
  explicit Alarm(Timers& timers) : timer(timers, Callback::to<&Alarm::ring>(this)) {}
  void ring() { rang = true; }

  Timer timer;
  Time due = kNever;
  bool rang = false;
};

TEST_CASE("a timer fires at its last deadline, however often that was moved") {
  std::mt19937 random(2);
  Timers timers;
  std::vector<std::unique_ptr<Alarm>> alarms(30);
  for (auto& alarm : alarms) alarm = std::make_unique<Alarm>(timers);
  for (int step = 0; step < 3000; ++step) {
    auto& chosen = alarms[random() % alarms.size()];
    if (step % 7 == 0) chosen = std::make_unique<Alarm>(timers);
    chosen->due = step % 5 == 0 ? kNever : timers.now() + Duration(random() % 100);
    chosen->due == kNever ? chosen->timer.stop() : chosen->timer.start(chosen->due - timers.now());
    timers.set_now(timers.now() + Duration(1));
    timers.fire_due();
    for (auto& alarm : alarms) {
      REQUIRE(alarm->rang == (alarm->due <= timers.now()));
      if (std::exchange(alarm->rang, false)) alarm->due = kNever;
    }
  }
}

// Takes whole lines, and pauses after each if told to.
struct LineReader final : ChannelHandler {
  LineReader(Loop& loop, int fd) : channel(loop.driver().adopt(Fd(fd), Origin::kAccepted)) {
    channel->set_handler(*this);
  }

  size_t on_bytes(std::string_view bytes) override {
    const size_t size = bytes.find('\n') + 1;
    seen += bytes.substr(0, size);
    if (size > 0 && pausing) channel->pause();
    return size;
  }
  void on_eof() override { seen += "<eof>"; }
  void on_failure() override { seen += "<failure>"; }

  ChannelPtr channel;
  std::string seen;
  bool pausing = false;
};

TEST_CASE("a channel keeps what its handler leaves, and its end waits behind that") {
  const auto loop = Loop::create(GENERATE(Io::kEpoll, Io::kAuto)).value();
  int fds[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, fds) == 0);
  LineReader writer(*loop, fds[0]);
  LineReader reader(*loop, fds[1]);
  const auto settle = [&] {
    for (int turn = 0; turn < 200; ++turn) loop->turn(false);
  };
  const std::string long_line = std::string(1 << 20, 'x') + "\n";
  reader.pausing = true;
  writer.channel->write("one\ntw");
  writer.channel->write("o\n" + long_line);
  writer.channel->shutdown();
  settle();
  CHECK(reader.seen == "one\n");
  CHECK(writer.channel->congested());
  reader.channel->resume();
  settle();
  CHECK(reader.seen == "one\ntwo\n");
  reader.pausing = false;
  reader.channel->resume();
  settle();
  CHECK((reader.seen == "one\ntwo\n" + long_line + "<eof>"));
  CHECK(writer.channel->unwritten() == 0);
}

}  // namespace
}  // namespace minke::net
