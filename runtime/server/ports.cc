#include "runtime/server/ports.h"

#include <algorithm>

#include "runtime/artifact/details.h"
#include "runtime/base/log.h"

namespace minke::server {
namespace {

using PortKind = proxy::ListenerId::Kind;

PortKind kind_of(Transport transport) {
  if (transport == Transport::kTcp) return PortKind::kTcp;
  return transport == Transport::kHttps || transport == Transport::kTls ? PortKind::kTls
                                                                        : PortKind::kHttp;
}

std::string_view protocol_of(proxy::ListenerId listener) {
  return enum_names("HTTP", "TLS", "TCP")[static_cast<size_t>(listener.kind)];
}

}  // namespace

Result<size_t> Ports::plan(const proxy::LoadedTable& table) {
  const bool has_listeners = table.artifact().details != nullptr;
  Result<Plan> made = has_listeners ? plan_for_listeners(table) : plan_for_ingresses(table);
  if (!made) return fail(made);
  names_ports_ = has_listeners;
  planned_ = std::move(*made);
  return planned_.size();
}

Ports::Plan Ports::plan_for_listeners(const proxy::LoadedTable& table) {
  const std::string host = first_host();
  Plan made;
  for (const Listener& listener : table.artifact().details->listeners)
    made.try_emplace({kind_of(listener.transport), listener.port}, port_on(listener.port, host));
  return made;
}

// Ingresses name no ports for HTTP and HTTPS, so the flags alone say which of the two are open.
Result<Ports::Plan> Ports::plan_for_ingresses(const proxy::LoadedTable& table) {
  Plan made;
  if (binding_of(kHttpPort) != nullptr) made[{PortKind::kHttp, kHttpPort}] = port_on(kHttpPort, "");
  if (binding_of(kTlsPort) != nullptr) made[{PortKind::kTls, kTlsPort}] = port_on(kTlsPort, "");
  if (made.empty() && !claimed_) {
    const std::string_view claim = table.artifact().text(table.artifact().settings->address);
    auto address =
        claim.empty() ? HostPort{first_host(), kDefaultPort} : parse_host_port(claim, kDefaultPort);
    if (!address) return fail("the Claim's address: {}", address.error());
    claimed_ = std::move(*address);
  }
  if (made.empty()) made[{PortKind::kHttp, kHttpPort}] = {*claimed_, /*is_essential=*/true};
  const std::string host = made.begin()->second.where.host;
  for (const auto& [number, stream] : table.streams_by_port) {
    const bool flag_is_taken = number == kHttpPort || number == kTlsPort;
    made[{PortKind::kTcp, number}] = flag_is_taken ? Port{{host, number}} : port_on(number, host);
  }
  return made;
}

Ports::Port Ports::port_on(uint16_t number, const std::string& host) {
  const Binding* const binding = binding_of(number);
  return binding != nullptr ? Port{binding->address, /*is_essential=*/true} : Port{{host, number}};
}

std::string Ports::first_host() const {
  return bindings_.empty() ? "" : bindings_.front().address.host;
}

Binding* Ports::binding_of(uint16_t number) {
  const auto found = std::ranges::find(bindings_, number, &Binding::port);
  return found != bindings_.end() ? &*found : nullptr;
}

Result<> Ports::follow_plan(bool is_start) {
  std::erase_if(current_, [&](const auto& entry) {
    const auto& [listener, port] = entry;
    const auto planned = planned_.find(listener);
    if (planned != planned_.end() && planned->second.where == port.where) return false;
    if (!port.is_open) return true;
    workers_.close_listener(listener);
    log::info("closed {} port {}", protocol_of(listener), listener.port);
    return true;
  });
  current_.insert(planned_.begin(), planned_.end());
  // An address that a flag names is not lost to a port that happens to have its number.
  for (const bool essential : {true, false}) {
    for (auto& [listener, port] : current_) {
      if (port.is_open || port.is_essential != essential) continue;
      Result<> opened = open(listener, port);
      if (!opened && is_start && essential) return opened;
      if (opened || std::exchange(port.trouble, opened.error()) == opened.error()) continue;
      log::error("{}; {} port {} is not served until that changes", opened.error(),
                 protocol_of(listener), listener.port);
    }
  }
  return {};
}

Result<> Ports::open(proxy::ListenerId listener, Port& port) {
  auto group = net::listen_on(port.where, workers_.size());
  if (!group) return fail(group);
  const net::Address address = group->address;
  workers_.open_listener(listener, std::move(*group));
  port.is_open = true;
  // A port that the kernel chose stays the same when its listener goes and comes back.
  if (Binding* const binding = binding_of(listener.port); binding != nullptr && port.is_essential)
    binding->address.port = port.where.port = planned_[listener].where.port = address.port();
  log::info("listening for {} on {}{}", protocol_of(listener), address.to_string(),
            names_ports_ ? fmt::format(" (port {})", listener.port) : "");
  return {};
}

std::vector<proxy::PortStatus> Ports::statuses() const {
  std::vector<proxy::PortStatus> all;
  all.reserve(current_.size());
  for (const auto& [listener, port] : current_)
    all.push_back({listener.port, protocol_of(listener), port.is_open});
  return all;
}

}  // namespace minke::server
