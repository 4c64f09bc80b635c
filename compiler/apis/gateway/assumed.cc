// An application's repository holds routes, and not the Gateway that they name. The one that minke
// assumes takes every host on http and https, and has whatever else its routes ask for.
#include <algorithm>

#include "compiler/apis/gateway/topology.h"
#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

// A route that only sends its own host to https belongs on the plain listener.
bool only_upgrades(const AnyRoute& route) {
  return std::ranges::all_of(route.rules, [](const RouteRule& rule) {
    return std::ranges::any_of(rule.filters, [](const Filter& filter) {
      const auto* redirect = std::get_if<RedirectFilter>(&filter.does);
      return redirect != nullptr && redirect->scheme == "https" && redirect->hostname.empty() &&
             !redirect->path;
    });
  });
}

// By the listener's name, such as "websecure" or "shop-http". Nothing: both.
std::optional<Transport> likely_transport(const AnyRoute& route, const Reference& parent) {
  const std::string_view name = parent.section.value;
  const int32_t port = parent.port.value;
  if (only_upgrades(route)) return Transport::kHttp;
  if (port != 0) return port % 1000 == 443 ? Transport::kHttps : Transport::kHttp;
  if (contains_any(name, {"insecure", "plain"})) return Transport::kHttp;
  if (contains_any(name, {"https", "secure", "tls", "ssl", "443"})) return Transport::kHttps;
  if (name.contains("http") || name == "web") return Transport::kHttp;
  return std::nullopt;
}

}  // namespace

std::vector<ListenerState*> assumed_listeners(const AnyRoute& route, const Reference& parent,
                                              GatewayState& state) {
  const auto listener = [&](Transport transport, int32_t port, const std::string& host = "") {
    const std::string protocol(name_of(transport));
    const int32_t usual = transport == Transport::kHttp ? 80 : 443;
    if (port == 0) port = usual;
    const auto found = std::ranges::find_if(state.listeners, [&](const ListenerState& one) {
      return one.transport == transport && one.spec->port.value == port &&
             one.spec->hostname.value == host;
    });
    if (found != state.listeners.end()) return &*found;
    const ListenerSpec& spec = state.assumed_specs.emplace_back(
        ListenerSpec{.name = {to_lower(protocol) + (port == usual ? "" : fmt::format("-{}", port))},
                     .hostname = {host},
                     .port = {port},
                     .protocol = {protocol},
                     .passthrough = transport == Transport::kTls});
    return &state.listeners.emplace_back(
        ListenerState{.owner = state.gateway, .spec = &spec, .transport = transport});
  };
  std::vector<ListenerState*> chosen = {listener(Transport::kHttp, 0),
                                        listener(Transport::kHttps, 0)};
  const int32_t port = parent.port.value;
  if (!is_stream(route)) {
    const std::optional<Transport> transport = likely_transport(route, parent);
    return transport ? std::vector{listener(*transport, port)} : chosen;
  }
  chosen.clear();
  for (const Text& host : route.hostnames)
    chosen.push_back(listener(Transport::kTls, port, host.value));
  // A TCP listener most often has the port of its backend.
  if (route.kind == TcpRoute::kKind && !route.rules.empty() && !route.rules[0].backends.empty()) {
    chosen.push_back(
        listener(Transport::kTcp, port != 0 ? port : route.rules[0].backends[0].to.port.value));
  }
  return chosen;
}

}  // namespace minke::gateway
