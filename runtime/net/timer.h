#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/net/callback.h"
#include "runtime/net/clock.h"

namespace minke::net {

class Timer;

// A heap of timers, and the time as they see it. Deadlines nearly always move later and are
// nearly never reached, so a node stays where it is until it comes to the top.
class Timers {
 public:
  Time now() const { return now_; }
  void set_now(Time now) { now_ = now; }

  // No timer fires before this.
  Time next() const { return heap_.empty() ? kNever : heap_.front().time; }
  void fire_due();

 private:
  friend class Timer;

  struct HeapNode {
    Time time;
    Timer* timer;
  };

  void insert(Timer& timer);
  void erase(Timer& timer);
  void settle(size_t index, HeapNode node);
  void put(size_t index, HeapNode node);

  Time now_ = Clock::now();
  std::vector<HeapNode> heap_;
};

class Timer {
 public:
  Timer(Timers& timers, Callback callback) : timers_(timers), callback_(callback) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    if (index_ != kNowhere) timers_.erase(*this);
  }

  // Replaces any earlier deadline.
  void start(Duration delay) {
    deadline_ = timers_.now() + delay;
    if (index_ == kNowhere) {
      timers_.insert(*this);
    } else if (deadline_ < timers_.heap_[index_].time) {
      timers_.settle(index_, {deadline_, this});
    }
  }
  void stop() { deadline_ = kNever; }
  bool running() const { return deadline_ != kNever; }

 private:
  friend class Timers;
  static constexpr uint32_t kNowhere = UINT32_MAX;

  Timers& timers_;
  Callback callback_;
  Time deadline_ = kNever;
  uint32_t index_ = kNowhere;
};

}  // namespace minke::net
