#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace minke::net {

// An IP address and a port. An IPv4 address mapped into IPv6 is the IPv4 address.
class Address {
 public:
  using IpText = std::array<char, INET6_ADDRSTRLEN>;
  using Text = std::array<char, INET6_ADDRSTRLEN + sizeof "[]:65535">;

  Address() = default;  // No address.
  // From the 4 or 16 bytes of an IP address, in network order.
  Address(std::string_view ip_bytes, uint16_t port);
  static Address from(const sockaddr* address);
  static std::optional<Address> parse(std::string_view ip, uint16_t port = 0);

  explicit operator bool() const { return size_ != 0; }
  bool operator==(const Address&) const = default;

  bool is_v6() const { return size_ == 16; }
  uint16_t port() const { return port_; }
  std::string_view ip_bytes() const { return {bytes_.data(), size_}; }
  Address with_port(uint16_t port) const { return {ip_bytes(), port}; }

  // Whether connecting to it reaches this machine or its link: loopback, link-local, unspecified.
  bool is_local() const;

  std::string_view ip(IpText& space) const;  // Allocates nothing.
  std::string ip() const;
  std::string to_string() const;  // "10.0.0.1:80", "[::1]:80".
  std::string_view to_string(Text& space) const;
  socklen_t to_sockaddr(sockaddr_storage& storage) const;

 private:
  std::array<char, 16> bytes_{};
  uint16_t port_ = 0;
  uint8_t size_ = 0;
};

// A range of addresses, such as 10.0.0.0/8.
class Network {
 public:
  // Without a length, the one address.
  static Result<Network> parse(std::string_view text);
  bool contains(const Address& address) const;

 private:
  Address base_;
  size_t bits_ = 0;
};

}  // namespace minke::net
