#include "runtime/model/listener_index.h"

#include <utility>

#include "runtime/model/host.h"

namespace minke {
namespace {

static_assert(std::to_underlying(HostKind::kExact) == 0 &&
              std::to_underlying(HostKind::kAny) + 1 == kEnumNames<HostKind>.size());

template <typename T>
const T* most_specific(const ByHost<T>& all, uint32_t owner, std::string_view host) {
  const T* best = nullptr;
  const auto look_up = [&](HostKind kind, std::string_view key) {
    const auto found = all.find({owner, kind, key});
    best = found != all.end() ? found->second : nullptr;
    return best != nullptr;
  };
  // Most ports have one listener, for any host, and every request comes here.
  const auto first = all.lower_bound({owner, HostKind::kExact, ""});
  const bool has_names = first != all.end() && std::get<uint32_t>(first->first) == owner &&
                         std::get<HostKind>(first->first) != HostKind::kAny;
  if (!has_names || !try_host_patterns(host, /*wide_wildcards=*/true, look_up))
    look_up(HostKind::kAny, "");
  return best;
}

}  // namespace

ListenerIndex::ListenerIndex(std::span<const Listener> listeners, std::span<const Stream> streams)
    : listeners_(listeners) {
  for (const Listener& listener : listeners) {
    const std::tuple key(uint32_t{listener.port}, listener.host_kind, host_key(listener.host));
    if (listener.takes(/*https=*/false)) plain_listeners_.emplace(key, &listener);
    if (listener.takes(/*https=*/true)) tls_listeners_.emplace(key, &listener);
  }
  for (const Stream& stream : streams) {
    if (stream.mode == StreamMode::kTcp) {
      tcp_streams_.emplace(stream.port, &stream);
      continue;
    }
    const std::string_view key = stream.host_kind == HostKind::kExact
                                     ? std::string_view(stream.host)
                                     : host_key(stream.host);
    tls_streams_.emplace(std::tuple(stream.listener, stream.host_kind, key), &stream);
  }
}

Reception ListenerIndex::receive(uint16_t port, bool https, std::string_view host,
                                 std::string_view server_name) const {
  const ByHost<Listener>& listeners = https ? tls_listeners_ : plain_listeners_;
  const auto is_open = [&](uint32_t number) {
    const auto first = listeners.lower_bound({number, HostKind::kExact, ""});
    return first != listeners.end() && std::get<uint32_t>(first->first) == number;
  };
  if (!is_open(port)) port = kAnyPort;
  if (!is_open(port)) {
    return {.reason = https ? "no listener takes TLS on this port"
                            : "no listener takes plain HTTP on this port"};
  }

  const Listener* listener = most_specific(listeners, port, https ? server_name : host);
  if (https && listener == nullptr) return {.reason = "no listener takes this server name"};
  if (https) {
    if (const Stream* stream = most_specific(tls_streams_, number_of(*listener), server_name))
      return {.listener = listener, .stream = stream};
    if (listener->transport == Transport::kTls)
      return {.reason = "no route takes this server name"};
  }
  const Listener* by_host =
      https && host != server_name ? most_specific(listeners, port, host) : listener;
  if (by_host == nullptr) return {.status = 404, .reason = "no listener takes this host"};
  if (by_host != listener)
    return {.status = 421, .reason = "the host belongs to another listener than the server name"};
  return {.listener = listener};
}

const Stream* ListenerIndex::tcp_stream(uint16_t port) const {
  const auto found = tcp_streams_.find(port);
  return found != tcp_streams_.end() ? found->second : nullptr;
}

}  // namespace minke
