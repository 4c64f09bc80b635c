// How often something happens now, as against how often it ever did.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <compare>

#include "runtime/net/clock.h"

namespace minke::observe {

// The greater of two is the one that happens more now.
struct Recent {
  double per_second = 0;
  net::Time last;  // Zero if it never happened.

  void operator+=(const Recent& other) {
    per_second += other.per_second;
    last = std::max(last, other.last);
  }
  auto operator<=>(const Recent&) const = default;
};

// A moving average that fades exponentially. One thread writes it, and any thread may read it.
class RecentRate {
 public:
  void note(net::Time now) {
    per_second_.store(at(now).per_second + 1 / kMemory.count(), std::memory_order_relaxed);
    last_.store(now, std::memory_order_relaxed);
  }

  Recent at(net::Time now) const {
    const net::Time last = last_.load(std::memory_order_relaxed);
    const double fading = std::exp(std::min(last - now, net::Duration::zero()) / kMemory);
    return {per_second_.load(std::memory_order_relaxed) * fading, last};
  }

 private:
  static constexpr std::chrono::duration<double> kMemory{5};

  std::atomic<double> per_second_{0};
  std::atomic<net::Time> last_{net::Time()};
};

}  // namespace minke::observe
