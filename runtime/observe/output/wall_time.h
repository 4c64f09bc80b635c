#pragma once

#include <array>
#include <chrono>
#include <string>
#include <string_view>

#include "runtime/net/clock.h"

namespace minke::observe {

using WallTime = std::chrono::system_clock::time_point;

// Turns the loop's times into times of day.
class WallClock {
 public:
  WallClock() { follow(); }

  // Catches up if the system's clock was set. Smaller differences are left, as they would only make
  // a span seem to start before its parent.
  void follow();

  WallTime at(net::Time time) const { return WallTime(time.time_since_epoch() + offset_); }

 private:
  net::Duration offset_{0};
};

// "2026-01-31T09:30:00.123Z"
std::string time_text(WallTime time);
using TimeText = std::array<char, 24>;
std::string_view time_text(WallTime time, TimeText& space);

}  // namespace minke::observe
