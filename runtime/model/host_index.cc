#include "runtime/model/host_index.h"

#include "runtime/model/host.h"

namespace minke {

HostIndex::HostIndex(const Table& table) : table_(table) {
  for (const Listener& listener : table.listeners) {
    const std::tuple key(uint32_t{listener.port}, listener.host_kind, host_key(listener.host));
    if (listener.takes(/*https=*/false)) plain_listeners_.emplace(key, &listener);
    if (listener.takes(/*https=*/true)) tls_listeners_.emplace(key, &listener);
  }
  for (const Set& set : table.sets)
    sets_.emplace(std::tuple(set.listener, set.kind, host_key(set.host)), &set);
  for (const Stream& stream : table.streams) {
    if (stream.mode == StreamMode::kTcp) continue;
    const std::string_view key =
        stream.host_kind == HostKind::kExact ? stream.host : host_key(stream.host);
    tls_streams_.emplace(std::tuple(stream.listener, stream.host_kind, key), &stream);
  }
}

template <typename T>
const T* HostIndex::most_specific(const ByHost<T>& all, uint32_t owner, std::string_view host) {
  const T* best = nullptr;
  const auto look_up = [&](HostKind kind, std::string_view key) {
    const auto found = all.find({owner, kind, key});
    best = found != all.end() ? found->second : nullptr;
    return best != nullptr;
  };
  if (!all.empty() && !try_host_patterns(host, /*wide_wildcards=*/true, look_up))
    look_up(HostKind::kAny, "");
  return best;
}

Reception HostIndex::receive(uint16_t port, bool https, std::string_view host,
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
    const uint32_t number = listener - table_.listeners.data();
    if (const Stream* stream = most_specific(tls_streams_, number, server_name))
      return {.listener = listener, .stream = stream};
    if (listener->transport == Transport::kTls)
      return {.reason = "no route takes this server name"};
  }
  const Listener* by_host = https ? most_specific(listeners, port, host) : listener;
  if (by_host == nullptr) return {.status = 404, .reason = "no listener takes this host"};
  if (by_host != listener)
    return {.status = 421, .reason = "the host belongs to another listener than the server name"};
  return {.listener = listener,
          .choice = table_.semantics->choose_sets(*this, listener - table_.listeners.data(), host)};
}

const Set* HostIndex::find_set(uint32_t listener, HostKind kind, std::string_view key) const {
  const auto found = sets_.find({listener, kind, key});
  return found != sets_.end() ? found->second : nullptr;
}

}  // namespace minke
