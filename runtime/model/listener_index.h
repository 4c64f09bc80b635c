// Finds the listener or the stream that takes a request, for `explain` and the gateway alike.
#pragma once

#include <map>
#include <span>
#include <tuple>

#include "runtime/model/table.h"

namespace minke {

// What becomes of a request before its path is looked at.
struct Reception {
  const Listener* listener = nullptr;  // Null if none takes the request.
  const Stream* stream = nullptr;      // The connection is relayed.
  HostChoice choice;

  // Without a listener: the answer, or 0 if the connection is closed.
  uint16_t status = 0;
  std::string_view reason;

  // Null unless the listener asks clients for certificates.
  const ClientValidation* clients() const {
    return listener != nullptr && listener->clients ? &*listener->clients : nullptr;
  }
};

// By a port or a listener's number, and a host pattern without its star.
template <typename T>
using ByHost = std::map<std::tuple<uint32_t, HostKind, std::string_view>, const T*>;

// The listeners and streams must outlive it. Safe to share between threads.
class ListenerIndex {
 public:
  ListenerIndex() = default;
  ListenerIndex(std::span<const Listener> listeners, std::span<const Stream> streams);

  // `host` and `server_name` come from normalize_host(). The second counts only under TLS. It
  // leaves Reception::choice empty.
  Reception receive(uint16_t port, bool https, std::string_view host,
                    std::string_view server_name) const;

  // Null if the port relays no plain TCP.
  const Stream* tcp_stream(uint16_t port) const;

  uint32_t number_of(const Listener& listener) const { return &listener - listeners_.data(); }

 private:
  std::span<const Listener> listeners_;
  ByHost<Listener> plain_listeners_, tls_listeners_;
  ByHost<Stream> tls_streams_;
  std::map<uint16_t, const Stream*> tcp_streams_;
};

}  // namespace minke
