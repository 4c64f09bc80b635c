#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>

#include "runtime/base/file.h"
#include "runtime/base/text.h"
#include "runtime/observe/metrics/exposition.h"

namespace minke::observe {
namespace {

const std::chrono::system_clock::time_point kProcessStart = std::chrono::system_clock::now();

void expose_memory(Exposition& out) {
  const std::string statm = read_file("/proc/self/statm").value_or("");
  const std::vector<std::string_view> pages = split(statm, ' ');
  if (pages.size() < 2) return;
  const auto bytes = [](std::string_view count) {
    return parse_integer<uint64_t>(count).value_or(0) * getpagesize();
  };
  out.gauge("process_virtual_memory_bytes", "Virtual memory.").sample(bytes(pages[0]));
  out.gauge("process_resident_memory_bytes", "Resident memory.").sample(bytes(pages[1]));
}

void expose_descriptors(Exposition& out) {
  std::error_code error;
  uint64_t count = 0;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; entry != end;
       entry.increment(error)) {
    ++count;
  }
  // One of them was the listing's own.
  if (count > 0) out.gauge("process_open_fds", "Open file descriptors.").sample(count - 1);
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    out.gauge("process_max_fds", "The limit on open file descriptors.").sample(limit.rlim_cur);
  }
}

}  // namespace

void expose_process(Exposition& out) {
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  out.counter("process_cpu_seconds_total", "User and system CPU time.")
      .seconds(cpu.tv_sec + cpu.tv_nsec / 1e9);
  out.gauge("process_start_time_seconds", "When the process started, in Unix time.")
      .seconds(std::chrono::duration<double>(kProcessStart.time_since_epoch()).count());
  expose_memory(out);
  expose_descriptors(out);
}

}  // namespace minke::observe
