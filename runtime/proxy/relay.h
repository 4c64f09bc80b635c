#pragma once

#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

// Carries the bytes of an L4 stream each way, until both ways have ended. `route` has endpoints.
void start_relay(const WorkerContext& context, net::ChannelPtr client,
                 const net::Address& client_address, RoutePtr route);

}  // namespace minke::proxy
