#pragma once

#include "runtime/proxy/forwarded.h"
#include "runtime/proxy/route_cache.h"

namespace minke::proxy {

struct Incoming {
  http::ServerStream& stream;
  const http::RequestHead& head;
  bool end;
  const Sender& sender;
  RouteMatch match;  // Once it has found a route.
};

// Fills in what is known of a request as it arrives.
void describe_request(const Incoming& request, net::Time now, RequestRecord& record);

// The Host that the route's backend is sent.
inline std::string_view upstream_host(const LiveRoute& route, std::string_view asked) {
  return !route.host.empty() ? route.host : asked.empty() ? route.backend->name : asked;
}

// Forwards a request and its response, whatever the protocol on either side.
void start_exchange(const WorkerContext& context, const Incoming& request, const RoutePtr& route,
                    std::string_view upstream_target);

}  // namespace minke::proxy
