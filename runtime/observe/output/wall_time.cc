#include "runtime/observe/output/wall_time.h"

#include <algorithm>

namespace minke::observe {

using namespace std::chrono;

void WallClock::follow() {
  const net::Time before = net::Clock::now();
  const net::Duration offset = system_clock::now().time_since_epoch() - before.time_since_epoch();
  const net::Duration doubt = net::Clock::now() - before;
  if (abs(offset - offset_) > doubt + 1ms) offset_ = offset;
}

// Every log line needs this, and fmt is many times slower.
std::string_view time_text(WallTime time, TimeText& space) {
  const sys_days day = floor<days>(time);
  const year_month_day date(day);
  const hh_mm_ss clock(floor<milliseconds>(time - day));
  std::ranges::copy(std::string_view("0000-00-00T00:00:00.000Z"), space.begin());
  const auto put_before = [&](size_t end, unsigned number) {
    for (; number > 0; number /= 10) space[--end] = static_cast<char>('0' + number % 10);
  };
  put_before(4, static_cast<int>(date.year()));
  put_before(7, static_cast<unsigned>(date.month()));
  put_before(10, static_cast<unsigned>(date.day()));
  put_before(13, clock.hours().count());
  put_before(16, clock.minutes().count());
  put_before(19, clock.seconds().count());
  put_before(23, clock.subseconds().count());
  return {space.begin(), space.end()};
}

std::string time_text(WallTime time) {
  TimeText space;
  return std::string(time_text(time, space));
}

}  // namespace minke::observe
