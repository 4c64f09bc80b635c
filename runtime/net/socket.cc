#include "runtime/net/socket.h"

#include <linux/sock_diag.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "runtime/base/text.h"

namespace minke::net {
namespace {

void set_option(const Fd& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

// Accepted sockets inherit these options from their listener.
Fd tcp_socket(const Address& address) {
  Fd fd(
      socket(address.is_v6() ? AF_INET6 : AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!fd) return fd;
  set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, 60);
  set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  return fd;
}

Result<Fd> bound_socket(const Address& address, bool shared) {
  Fd fd = tcp_socket(address);
  if (!fd) return fail("{}", errno_text());
  set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
  if (shared) set_option(fd, SOL_SOCKET, SO_REUSEPORT, 1);
  if (address.is_v6()) set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  sockaddr_storage storage;
  const socklen_t size = address.to_sockaddr(storage);
  if (bind(fd.get(), reinterpret_cast<sockaddr*>(&storage), size) != 0) {
    return fail("{}", errno_text());
  }
  return fd;
}

Result<Address> address_to_bind(const HostPort& where) {
  if (where.host.empty()) {
    const Address any = *Address::parse("::", where.port);
    return tcp_socket(any) ? any : *Address::parse("0.0.0.0", where.port);
  }
  if (const auto literal = Address::parse(where.host, where.port)) return *literal;
  addrinfo* found = nullptr;
  const int error = getaddrinfo(where.host.c_str(), nullptr, nullptr, &found);
  if (error != 0) return fail("{}", gai_strerror(error));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  // Of the two addresses of "localhost", clients expect IPv4's.
  while (found->ai_family != AF_INET && found->ai_next != nullptr) found = found->ai_next;
  return Address::from(found->ai_addr).with_port(where.port);
}

Result<ListenGroup> listen_on_address(const Address& address, size_t count) {
  // SO_REUSEPORT would join another gateway's group in silence. This plain bind finds one, and
  // holds the port while ours forms.
  const auto probe = bound_socket(address, false);
  if (!probe) return fail(probe);
  ListenGroup group{local_address(probe->get())};
  while (group.sockets.size() < count) {
    auto fd = bound_socket(group.address, true);
    if (!fd) return fail(fd);
    if (listen(fd->get(), INT32_MAX) != 0) return fail("{}", errno_text());
    group.sockets.push_back(std::move(*fd));
  }
  return group;
}

bool is_unspecified(const Address& address) {
  return address.ip_bytes().find_first_not_of('\0') == std::string_view::npos;
}

// The kernel is asked, since addresses come and go, and a route can make a whole range local. Where
// any address may be bound, a foreign one still fails as a source. Nothing is sent.
bool belongs_to_this_machine(const Address& address) {
  const Fd probe(socket(address.is_v6() ? AF_INET6 : AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (!probe) return true;
  sockaddr_storage storage;
  auto* const raw = reinterpret_cast<sockaddr*>(&storage);
  if (bind(probe.get(), raw, address.with_port(0).to_sockaddr(storage)) != 0) {
    return errno != EADDRNOTAVAIL;
  }
  return connect(probe.get(), raw, address.to_sockaddr(storage)) == 0;
}

tcp_info info_of(int socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info;
}

}  // namespace

Fd dial(const Address& address) {
  Fd fd = tcp_socket(address);
  if (!fd) return fd;
  sockaddr_storage storage;
  const socklen_t size = address.to_sockaddr(storage);
  const int result = connect(fd.get(), reinterpret_cast<sockaddr*>(&storage), size);
  return result == 0 || errno == EINPROGRESS ? std::move(fd) : Fd();
}

Result<ListenGroup> listen_on(const HostPort& where, size_t count) {
  const auto address = address_to_bind(where);
  Result<ListenGroup> group = address ? listen_on_address(*address, count) : fail(address);
  if (!group) return fail("cannot listen on {}: {}", to_string(where), group.error());
  return group;
}

Address local_address(int socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  getsockname(socket, reinterpret_cast<sockaddr*>(&storage), &size);
  return Address::from(reinterpret_cast<sockaddr*>(&storage));
}

bool leads_to(const Address& target, const Address& bound) {
  if (!bound || target.port() != bound.port()) return false;
  if (target == bound || is_unspecified(target)) return true;
  return is_unspecified(bound) && belongs_to_this_machine(target);
}

size_t unacknowledged_bytes(int socket) {
  int count = 0;
  return ioctl(socket, TIOCOUTQ, &count) == 0 ? count : 0;
}

size_t room_to_send(int socket) {
  uint32_t memory[SK_MEMINFO_VARS] = {};
  socklen_t size = sizeof memory;
  getsockopt(socket, SOL_SOCKET, SO_MEMINFO, memory, &size);
  const uint32_t limit = memory[SK_MEMINFO_SNDBUF];
  return limit - std::min(limit, memory[SK_MEMINFO_WMEM_QUEUED]);
}

Duration time_since_delivery(int socket) {
  const tcp_info info = info_of(socket);
  // A sandbox that does not fill this in must not turn timeouts off.
  if (info.tcpi_snd_mss == 0) return std::chrono::milliseconds(UINT32_MAX);
  // A peer that does not read still acknowledges probes, and a dead one is still sent repeats.
  return std::chrono::milliseconds(std::max(info.tcpi_last_data_sent, info.tcpi_last_ack_recv));
}

unsigned retransmissions(int socket) { return info_of(socket).tcpi_retransmits; }

void reset_on_close(int socket) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace minke::net
