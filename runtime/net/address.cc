#include "runtime/net/address.h"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>

#include "runtime/base/text.h"

namespace minke::net {
namespace {

template <typename Ip>
std::string_view bytes_of(const Ip& ip) {
  return {reinterpret_cast<const char*>(&ip), sizeof ip};
}

}  // namespace

Address::Address(std::string_view ip_bytes, uint16_t port) : port_(port) {
  constexpr std::string_view kMappedPrefix("\0\0\0\0\0\0\0\0\0\0\xff\xff", 12);
  if (ip_bytes.starts_with(kMappedPrefix)) ip_bytes.remove_prefix(kMappedPrefix.size());
  size_ = ip_bytes.copy(bytes_.data(), bytes_.size());
}

Address Address::from(const sockaddr* address) {
  if (address->sa_family == AF_INET) {
    const auto* v4 = reinterpret_cast<const sockaddr_in*>(address);
    return {bytes_of(v4->sin_addr), ntohs(v4->sin_port)};
  }
  if (address->sa_family != AF_INET6) return {};
  const auto* v6 = reinterpret_cast<const sockaddr_in6*>(address);
  return {bytes_of(v6->sin6_addr), ntohs(v6->sin6_port)};
}

std::optional<Address> Address::parse(std::string_view ip, uint16_t port) {
  IpText text{};
  if (ip.size() >= text.size() || ip.contains('\0')) return std::nullopt;
  std::ranges::copy(ip, text.begin());
  if (in_addr v4{}; inet_pton(AF_INET, text.data(), &v4) == 1) return Address(bytes_of(v4), port);
  if (in6_addr v6{}; inet_pton(AF_INET6, text.data(), &v6) == 1) return Address(bytes_of(v6), port);
  return std::nullopt;
}

bool Address::is_local() const {
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(bytes_[i]); };
  if (!is_v6()) return byte(0) == 0 || byte(0) == 127 || (byte(0) == 169 && byte(1) == 254);
  const bool leading_zeros = ip_bytes().find_first_not_of('\0') >= 15;
  return (leading_zeros && byte(15) <= 1) || (byte(0) == 0xfe && (byte(1) & 0xc0) == 0x80);
}

std::string_view Address::ip(IpText& space) const {
  if (!*this) return {};
  if (is_v6()) return inet_ntop(AF_INET6, bytes_.data(), space.data(), space.size());
  // Every request needs this, and inet_ntop goes through sprintf.
  char* end = space.data();
  for (const char byte : ip_bytes()) {
    end = std::to_chars(end, end + 3, static_cast<uint8_t>(byte)).ptr;
    *end++ = '.';
  }
  return {space.data(), end - 1};
}

std::string Address::ip() const {
  IpText space;
  return std::string(ip(space));
}

std::string_view Address::to_string(Text& space) const {
  IpText text;
  char* end = space.data();
  if (is_v6()) *end++ = '[';
  end = std::ranges::copy(ip(text), end).out;
  if (is_v6()) *end++ = ']';
  *end++ = ':';
  return {space.data(), std::to_chars(end, space.end(), port_).ptr};
}

std::string Address::to_string() const {
  Text space;
  return std::string(to_string(space));
}

socklen_t Address::to_sockaddr(sockaddr_storage& storage) const {
  if (is_v6()) {
    sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(port_)};
    std::memcpy(&v6.sin6_addr, bytes_.data(), sizeof v6.sin6_addr);
    std::memcpy(&storage, &v6, sizeof v6);
    return sizeof v6;
  }
  sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(port_)};
  std::memcpy(&v4.sin_addr, bytes_.data(), sizeof v4.sin_addr);
  std::memcpy(&storage, &v4, sizeof v4);
  return sizeof v4;
}

Result<Network> Network::parse(std::string_view text) {
  const size_t slash = text.find('/');
  const auto base = Address::parse(text.substr(0, slash));
  const size_t width = base ? base->ip_bytes().size() * 8 : 0;
  const auto bits = slash == text.npos ? width : parse_integer<size_t>(text.substr(slash + 1));
  if (!base || !bits || *bits > width) {
    return fail("\"{}\" is not an IP address or a range such as 10.0.0.0/8", printable(text));
  }
  Network network;
  network.base_ = *base;
  network.bits_ = *bits;
  return network;
}

bool Network::contains(const Address& address) const {
  const std::string_view ours = base_.ip_bytes();
  const std::string_view theirs = address.ip_bytes();
  const size_t whole = bits_ / 8;
  if (ours.size() != theirs.size() || !theirs.starts_with(ours.substr(0, whole))) return false;
  return bits_ % 8 == 0 ||
         static_cast<uint8_t>(ours[whole] ^ theirs[whole]) >> (8 - bits_ % 8) == 0;
}

}  // namespace minke::net
