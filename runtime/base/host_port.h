#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/result.h"

namespace minke {

struct HostPort {
  std::string host;  // A name or an IP address, without brackets. Empty in ":80".
  uint16_t port = 0;

  auto operator<=>(const HostPort&) const = default;
};

// Reads "host:80", "[::1]:80" or ":80"; with a default port, also "host", "[::1]" and "::1".
Result<HostPort> parse_host_port(std::string_view text,
                                 std::optional<uint16_t> default_port = std::nullopt);

std::string to_string(const HostPort& address);

bool is_ip_address(const std::string& host);

}  // namespace minke
