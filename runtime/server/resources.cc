#include "runtime/server/resources.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "runtime/base/file.h"
#include "runtime/base/text.h"

namespace minke::server {
namespace {

constexpr size_t kDescriptorsForFiles = 8;

size_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

size_t limit_in(const std::string& path) {
  return parse_integer<size_t>(trim(read_file(path).value_or(""))).value_or(SIZE_MAX);
}

// The machine's memory, or the lowest limit of a control group that the process is in.
size_t memory_limit() {
  size_t least = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  least = std::min(least, limit_in("/sys/fs/cgroup/memory/memory.limit_in_bytes"));
  const std::string groups = read_file("/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(groups, '\n')) {
    if (!line.starts_with("0::")) continue;
    std::filesystem::path folder = "/sys/fs/cgroup";
    for (const std::string_view name : split(line.substr(3), '/')) {
      folder /= name;
      least = std::min(least, limit_in(folder / "memory.max"));
    }
  }
  return least;
}

}  // namespace

Resources::Resources() : descriptors_(raise_descriptor_limit()), memory_(memory_limit()) {}

size_t Resources::reserve() const {
  return std::clamp(descriptors_ / 16, 2 * kDescriptorsForFiles,
                    kMaxAdminConnections + kDescriptorsForFiles);
}

size_t Resources::admin_connections() const { return reserve() - kDescriptorsForFiles; }

proxy::Capacity::Limits Resources::for_traffic(const GatewayLimits& flags, size_t workers,
                                               size_t listeners) const {
  constexpr size_t kOfOtherThreads = 20;  // Their loops, signals, the access log and the exporter.
  constexpr size_t kOfEachWorker = 7;     // Its loop, its pipe and its DNS sockets.
  const size_t kept = reserve() + kOfOtherThreads + workers * (kOfEachWorker + listeners);
  const size_t sockets = descriptors_ - std::min(kept, descriptors_ - descriptors_ / 8);
  // Clients that took every socket would leave none to reach a backend with.
  const size_t clients = flags.max_connections == 0
                             ? sockets * 3 / 4
                             : std::min(flags.max_connections, sockets * 7 / 8);
  return {sockets, clients, flags.max_buffer_bytes == 0 ? memory_ / 4 : flags.max_buffer_bytes};
}

}  // namespace minke::server
