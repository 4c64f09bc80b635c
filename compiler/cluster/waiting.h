#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <random>
#include <stop_token>

namespace minke::cluster {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;

// Returns early on a stop.
inline void pause_for(Duration time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, time, [] { return false; });
}

// Waits that double. Each is up to a quarter shorter, at random, so that replicas fall out of step.
class Backoff {
 public:
  Backoff(Duration shortest, Duration longest)
      : shortest_(shortest), longest_(longest), next_(shortest) {}

  Duration next() {
    const Duration wait = next_ - Duration(std::random_device()() % (next_.count() / 4 + 1));
    next_ = std::min(2 * next_, longest_);
    return wait;
  }

  void reset() { next_ = shortest_; }

 private:
  Duration shortest_;
  Duration longest_;
  Duration next_;
};

}  // namespace minke::cluster
