// Making TCP sockets. None of them blocks, and all have TCP keep-alive on and Nagle's delay off.
#pragma once

#include <vector>

#include "runtime/base/fd.h"
#include "runtime/base/host_port.h"
#include "runtime/base/result.h"
#include "runtime/net/address.h"
#include "runtime/net/clock.h"

namespace minke::net {

// Starts to connect. On failure, no descriptor, and errno says why.
Fd dial(const Address& address);

// Sockets that listen on one address, among which the kernel shares its connections.
struct ListenGroup {
  Address address;  // With the port that was bound.
  std::vector<Fd> sockets;
};

// An empty host means every address, of IPv4 and of IPv6. A name is looked up, which blocks.
Result<ListenGroup> listen_on(const HostPort& where, size_t count);

Address local_address(int socket);

// Whether connecting to `target` would reach a socket of this machine that is bound to `bound`.
bool leads_to(const Address& target, const Address& bound);

// Bytes that were written, and that the peer has not acknowledged.
size_t unacknowledged_bytes(int socket);
// About how much a send would take now.
size_t room_to_send(int socket);
// How long ago the peer last made room for data and was sent some.
Duration time_since_delivery(int socket);

// How often the oldest unacknowledged bytes have been sent again. A shut window causes none.
unsigned retransmissions(int socket);

// Makes closing it send a reset.
void reset_on_close(int socket);

}  // namespace minke::net
