#include "runtime/observe/output/wall_time.h"

#include <fmt/core.h>

namespace minke::observe {

using namespace std::chrono;

void WallClock::follow() {
  const net::Time before = net::Clock::now();
  const net::Duration offset = system_clock::now().time_since_epoch() - before.time_since_epoch();
  const net::Duration doubt = net::Clock::now() - before;
  if (abs(offset - offset_) > doubt + 1ms) offset_ = offset;
}

std::string time_text(WallTime time) {
  const sys_days day = floor<days>(time);
  const year_month_day date(day);
  const hh_mm_ss clock(floor<milliseconds>(time - day));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count());
}

}  // namespace minke::observe
