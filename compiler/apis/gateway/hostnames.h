// Where the hostnames of a route and of a listener meet.
#pragma once

#include "compiler/apis/gateway/objects.h"
#include "runtime/model/enums.h"

namespace minke::gateway {

// A host that a route serves on a listener. Empty: any.
struct ServedHost {
  std::string_view host;
  const Text* written = nullptr;  // The most specific of the route's hostnames that leads to it.
};

std::vector<ServedHost> served_hosts(const ListenerSpec& listener, const AnyRoute& route);

HostKind host_kind_of(std::string_view host);
bool hosts_overlap(std::string_view one, std::string_view other);

}  // namespace minke::gateway
