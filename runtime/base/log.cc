#include "runtime/base/log.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <ctime>
#include <mutex>
#include <string>

#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::log {
namespace {

std::string log_line(std::string_view level, std::string_view message) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  tm utc{};
  gmtime_r(&now.tv_sec, &utc);
  char time[32];
  strftime(time, sizeof time, "%FT%T", &utc);
  std::string line =
      fmt::format("{}.{:03}Z {}: {}", time, now.tv_nsec / 1'000'000, level, printable(message));
  // A pipe that is writable at all takes this much without waiting.
  size_t length = std::min<size_t>(line.size(), PIPE_BUF - 1);
  while ((line[length] & 0xC0) == 0x80) --length;  // Not within a character.
  line.resize(length);
  return line + '\n';
}

bool write_without_waiting(std::string_view line) {
  pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
  return poll(&output, 1, 0) == 1 && write_all(STDERR_FILENO, line);
}

}  // namespace

void write(std::string_view level, std::string_view message) {
  static std::mutex mutex;
  static size_t dropped = 0;
  const std::scoped_lock lock(mutex);
  if (dropped > 0 &&
      write_without_waiting(log_line("warning", plural(dropped, "log line") + " dropped"))) {
    dropped = 0;
  }
  if (!write_without_waiting(log_line(level, message))) ++dropped;
}

}  // namespace minke::log
