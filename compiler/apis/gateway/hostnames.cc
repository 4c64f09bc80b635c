#include "compiler/apis/gateway/hostnames.h"

#include <algorithm>

#include "runtime/model/host.h"

namespace minke::gateway {

HostKind host_kind_of(std::string_view host) {
  return host.empty()            ? HostKind::kAny
         : host.starts_with('*') ? HostKind::kSuffix
                                 : HostKind::kExact;
}

bool hosts_overlap(std::string_view one, std::string_view other) {
  return is_within(one, other) || is_within(other, one);
}

std::vector<ServedHost> served_hosts(const ListenerSpec& listener, const AnyRoute& route) {
  const std::string_view own = listener.hostname.value;
  if (route.hostnames.empty()) return {{own}};
  std::vector<ServedHost> served;
  for (const Text& written : route.hostnames) {
    if (!hosts_overlap(written.value, own)) continue;
    const std::string_view host = is_within(written.value, own) ? written.value : own;
    const auto same = std::ranges::find(served, host, &ServedHost::host);
    if (same == served.end()) {
      served.push_back({host, &written});
    } else if (is_within(written.value, same->written->value)) {
      same->written = &written;
    }
  }
  return served;
}

}  // namespace minke::gateway
