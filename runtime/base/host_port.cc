#include "runtime/base/host_port.h"

#include <arpa/inet.h>

#include <algorithm>

#include "runtime/base/text.h"

namespace minke {

Result<HostPort> parse_host_port(std::string_view text, std::optional<uint16_t> default_port) {
  std::string_view host = text;
  std::optional<uint16_t> port = default_port;
  const size_t colon = text.rfind(':');
  const bool is_bare_ipv6 = text.find(':') != colon && is_ip_address(std::string(text));
  if (colon != std::string_view::npos && !text.ends_with(']') && !is_bare_ipv6) {
    host = text.substr(0, colon);
    port = parse_integer<uint16_t>(text.substr(colon + 1));
  }
  if (!port) return fail("\"{}\" is not HOST:PORT, with a port up to 65535", text);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const auto in_name = [](char c) { return is_alnum(c) || c == '.' || c == '-' || c == '_'; };
  HostPort address{std::string(host), *port};
  if (!std::ranges::all_of(host, in_name) && !is_ip_address(address.host)) {
    return fail("\"{}\" is not a host name or an IP address", host);
  }
  return address;
}

std::string to_string(const HostPort& address) {
  if (address.host.contains(':')) return fmt::format("[{}]:{}", address.host, address.port);
  return fmt::format("{}:{}", address.host, address.port);
}

bool is_ip_address(const std::string& host) {
  in6_addr parsed{};
  return ::inet_pton(host.contains(':') ? AF_INET6 : AF_INET, host.c_str(), &parsed) == 1;
}

}  // namespace minke
