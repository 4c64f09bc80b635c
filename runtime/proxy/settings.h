#pragma once

#include <vector>

#include "runtime/base/limits.h"
#include "runtime/net/address.h"

namespace minke::proxy {

// The same for every worker, from start to end.
struct Settings {
  GatewayLimits limits;
  std::vector<net::Network> trusted_proxies;
  std::vector<net::Address> resolvers;
  net::Address admin;  // What the admin listener is bound to. No route may lead there.
  bool proxy_protocol = false;
  bool allow_local_backends = false;
};

}  // namespace minke::proxy
