// What the machine allows the gateway, and how that is shared out.
#pragma once

#include <cstddef>

#include "runtime/base/limits.h"
#include "runtime/proxy/capacity.h"

namespace minke::server {

class Resources {
 public:
  // Raises the limit on descriptors as far as it may go.
  Resources();

  // Leaves out the descriptors of the threads and their `listeners`, and a reserve for the admin
  // listener, reloads and DNS.
  proxy::Capacity::Limits for_traffic(const GatewayLimits& flags, size_t workers,
                                      size_t listeners) const;
  size_t admin_connections() const;

 private:
  size_t reserve() const;

  size_t descriptors_;
  size_t memory_;
};

}  // namespace minke::server
