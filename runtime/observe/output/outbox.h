// How events leave the workers: each has a bounded queue, and one thread empties them all. A worker
// never waits. What does not fit is dropped, and counted.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/base/fd.h"
#include "runtime/observe/metrics/counter.h"
#include "runtime/observe/output/event.h"

namespace minke::observe {

// From one worker to the sending thread.
class EventQueue {
 public:
  // Rings `bell`, an eventfd, whenever it has filled to `ring_at`.
  EventQueue(size_t capacity, size_t ring_at, int bell)
      : slots_(capacity), ring_at_(ring_at), bell_(bell) {}

  // The arguments are Event::assign's.
  template <typename... Args>
  void push(const Args&... args) {
    const uint64_t count = pushed_.load(std::memory_order_relaxed);
    if (count - taken_.load(std::memory_order_acquire) == slots_.size()) return dropped_.add();
    slots_[count % slots_.size()].for_writer().assign(args...);
    pushed_.store(count + 1);
    if (count + 1 - taken_.load() == ring_at_) ring();
  }

  // False if it is empty.
  bool take(const std::function<void(const Event&)>& use);

  uint64_t dropped() const { return dropped_.get(); }

 private:
  void ring() const;

  std::vector<Lazy<Event>> slots_;
  size_t ring_at_;
  int bell_;
  alignas(kCacheLine) std::atomic<uint64_t> pushed_{0};
  Counter dropped_;
  alignas(kCacheLine) std::atomic<uint64_t> taken_{0};
};

class Outbox {
 public:
  // How long the sending thread may go on after the gateway has stopped.
  static constexpr std::chrono::seconds kLastFlush{2};

  // Each queue holds `capacity` events, and wakes the sending thread at `batch`.
  Outbox(size_t capacity, size_t batch);

  EventQueue& add_queue();
  uint64_t dropped() const;
  void close();

  // The rest is for the sending thread.

  // Calls `send_batch` after every `delay`, at once while it returns that it had a whole batch, and
  // a last time after close().
  void run(net::Duration delay, const std::function<bool()>& send_batch);

  // Takes up to one batch, fairly from all queues. True if it was whole.
  bool take_batch(const std::function<void(const Event&)>& use);

  // Ends early at close().
  void pause(net::Duration time) const;

  bool closed() const { return give_up_at_.load() != net::kNever; }
  bool out_of_time() const { return net::Clock::now() >= give_up_at_.load(); }

 private:
  void wait_for_bell(net::Duration most) const;

  size_t capacity_;
  size_t batch_;
  Fd bell_;
  std::atomic<net::Time> give_up_at_{net::kNever};
  mutable std::mutex mutex_;  // For the list of queues, which no worker reads.
  std::deque<EventQueue> queues_;
  size_t next_queue_ = 0;
};

// The thread that empties an outbox. Its end closes the outbox, and waits only for the last flush:
// a thread that is stuck in a write or a name lookup is left behind. So `work` must own all it
// uses.
class Sender {
 public:
  Sender(Outbox& outbox, std::function<void()> work);
  ~Sender();

 private:
  Outbox& outbox_;
  std::future<void> done_;
  std::thread thread_;
};

}  // namespace minke::observe
