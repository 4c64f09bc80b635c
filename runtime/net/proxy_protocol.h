// The header with which an L4 balancer passes on its client's address: versions 1 and 2.
#pragma once

#include <cstddef>
#include <string_view>

#include "runtime/net/address.h"

namespace minke::net {

struct ProxyHeader {
  enum class Status : uint8_t { kIncomplete, kInvalid, kComplete };

  Status status = Status::kInvalid;
  size_t size = 0;
  Address source;  // None if the balancer speaks for itself, as in a health check.
  Address destination;
};

ProxyHeader parse_proxy_header(std::string_view bytes);

}  // namespace minke::net
