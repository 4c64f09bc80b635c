#include "compiler/routes/backends.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::routes {
namespace {

using manifest::EndpointGroup;
using manifest::Service;
using manifest::ServicePort;

constexpr int32_t kHttpPort = 80;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view other) { return equals_ignoring_case(word, other); });
}

bool names_port(const BackendRef& ref) { return !ref.port.name.empty() || ref.port.number != 0; }

const ServicePort* find_port(const Service& service, const BackendRef& ref) {
  const auto first = [&](auto wanted) -> const ServicePort* {
    const auto found = std::ranges::find_if(service.ports, [&](const ServicePort& port) {
      return wanted(port) && port.protocol == "TCP";
    });
    return found != service.ports.end() ? &*found : nullptr;
  };
  if (!ref.port.name.empty())
    return first([&](const ServicePort& port) { return port.name == ref.port.name; });
  const int32_t number = names_port(ref) ? ref.port.number : ref.usual_port;
  const ServicePort* found = first([&](const ServicePort& port) { return port.port == number; });
  if (found != nullptr || names_port(ref)) return found;
  found = first([](const ServicePort& port) { return port.name == "http"; });
  return found != nullptr ? found : first([](const ServicePort&) { return true; });
}

// The first port that has the written value as its number, its target or its name.
const ServicePort* find_port_or_target(const Service& service, const BackendRef& ref) {
  const auto found = std::ranges::find_if(service.ports, [&](const ServicePort& port) {
    if (!ref.port.name.empty())
      return port.name == ref.port.name || port.target.name == ref.port.name;
    return port.port == ref.port.number || port.target.number == ref.port.number;
  });
  return found != service.ports.end() ? &*found : nullptr;
}

// 0 if only the name is known.
int32_t port_number(const BackendRef& ref, const ServicePort* port) {
  if (port != nullptr) return port->port;
  if (names_port(ref)) return ref.port.number;
  return ref.usual_port != 0 ? ref.usual_port : kHttpPort;
}

// The most specific override wins, and of equals the last.
const BackendOverride* find_override(const BackendRef& ref, const Resolution& found,
                                     const BackendOptions& options) {
  const BackendOverride* best = nullptr;
  const auto specificity = [](const BackendOverride& o) {
    return std::pair(!o.name_space.empty(), !o.port.empty());
  };
  for (const BackendOverride& candidate : options.overrides) {
    if (candidate.name != ref.name.value) continue;
    const bool any_port = candidate.port.empty() || (found.port == nullptr && !names_port(ref));
    const bool same_port = candidate.port == found.backend.port ||
                           (found.port != nullptr && candidate.port == found.port->name);
    if ((candidate.name_space.empty() || candidate.name_space == ref.name_space) &&
        (any_port || same_port) &&
        (best == nullptr || specificity(candidate) >= specificity(*best))) {
      best = &candidate;
    }
  }
  return best;
}

// Nothing validates a Service's fields, so what could never be dialled is dropped here.
void add_address(std::vector<HostPort>& to, const std::string& host, int32_t port) {
  const auto address = parse_host_port(host, 0);
  if (address && address->host == host && !host.empty() && port > 0 && port <= UINT16_MAX) {
    to.push_back({host, static_cast<uint16_t>(port)});
  }
}

void use_address(Backend& backend, AddressSource source, const std::string& host, int32_t port) {
  add_address(backend.endpoints, host, port);
  if (!backend.endpoints.empty()) backend.source = source;
}

// Nothing if the input does not say which endpoints the Service has.
std::optional<std::vector<const EndpointGroup*>> endpoint_groups(const Service& service,
                                                                 const Catalog& catalog) {
  std::vector<const EndpointGroup*> groups;
  for (const manifest::EndpointSlice* slice : catalog.slices(service))
    groups.push_back(&slice->group);
  if (!groups.empty()) return groups;
  const manifest::Endpoints* legacy = catalog.endpoints(service.name_space, service.name.value);
  if (legacy == nullptr) return std::nullopt;
  for (const EndpointGroup& subset : legacy->subsets) groups.push_back(&subset);
  return groups;
}

// The ports on which the group's addresses take the requests for the port that was found.
std::vector<int32_t> ports_in(const EndpointGroup& group, Resolution& found,
                              const BackendOptions& options) {
  const ServicePort& wanted = *found.port;
  const auto named = std::ranges::find(group.ports, wanted.name, &manifest::EndpointPort::name);
  if (named != group.ports.end()) {
    if (found.app_protocol.empty()) found.app_protocol = named->app_protocol;
    return {named->port};
  }
  if (!options.accepts_target_port) return {};
  if (!wanted.name.empty() || group.ports.empty()) return {wanted.target.number};
  std::vector<int32_t> all(group.ports.size());
  std::ranges::transform(group.ports, all.begin(), &manifest::EndpointPort::port);
  return all;
}

void use_endpoints(const std::vector<const EndpointGroup*>& groups, Resolution& found,
                   const BackendOptions& options) {
  std::vector<HostPort> ready;
  std::vector<HostPort> draining;
  for (const EndpointGroup* group : groups) {
    for (const int32_t port : ports_in(*group, found, options)) {
      for (const manifest::EndpointAddress& endpoint : group->addresses) {
        const bool drains =
            endpoint.serving && endpoint.terminating && !options.accepts_target_port;
        if (endpoint.ready || drains)
          add_address(endpoint.ready ? ready : draining, endpoint.address, port);
      }
    }
  }
  std::vector<HostPort>& addresses = found.backend.endpoints =
      std::move(ready.empty() ? draining : ready);
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  found.backend.source = AddressSource::kEndpoints;
  if (addresses.empty()) found.problem = BackendProblem::kNoReadyEndpoints;
}

std::string dns_name(const Backend& backend, const BackendOptions& options) {
  return fmt::format("{}.{}.svc.{}", backend.name, backend.name_space, options.cluster_domain);
}

void use_cluster_dns(Backend& backend, int32_t port, const BackendOptions& options) {
  use_address(backend, AddressSource::kDns, dns_name(backend, options), port);
}

// The ports that the Service's endpoints list for the one that was found.
std::vector<const manifest::EndpointPort*> endpoint_ports(
    const std::vector<const EndpointGroup*>& groups, const Resolution& found) {
  std::vector<const manifest::EndpointPort*> ports;
  for (const EndpointGroup* group : groups) {
    const auto port =
        std::ranges::find(group->ports, found.port->name, &manifest::EndpointPort::name);
    if (port != group->ports.end()) ports.push_back(&*port);
  }
  return ports;
}

// Kubernetes makes it an alias in DNS and maps no ports. Endpoints from its past mean nothing.
void use_external_name(Resolution& found, int32_t number, const BackendOptions& options) {
  if (options.accepts_target_port && found.port != nullptr) {
    number = found.port->target.number;
    if (number != 0) found.backend.port = std::to_string(number);
  }
  use_address(found.backend, AddressSource::kExternalName, found.service->external_name, number);
  found.guessed_port = found.port != nullptr && found.port->target.number != 0 &&
                       found.port->target.number != number;
}

// A headless Service's name gives the pods themselves, which listen on the target port. If that is
// a name, only the endpoints know its number.
int32_t pod_port(Resolution& found, const std::vector<const manifest::EndpointPort*>& listed) {
  if (found.port->target.number != 0) return found.port->target.number;
  found.guessed_port = listed.empty() || std::ranges::any_of(listed, [&](const auto* port) {
                         return port->port != listed[0]->port;
                       });
  return listed.empty() ? found.port->port : listed[0]->port;
}

void use_service(Resolution& found, int32_t number, const Catalog& catalog,
                 const BackendOptions& options) {
  const Service& service = *found.service;
  // An ExternalName Service need not list its ports.
  if (!service.external_name.empty() && number != 0)
    return use_external_name(found, number, options);
  if (found.port == nullptr) {
    found.problem = BackendProblem::kPortMissing;
    return;
  }
  const auto groups = endpoint_groups(service, catalog);
  if (groups && !options.skip_endpoints) return use_endpoints(*groups, found, options);
  const auto listed = endpoint_ports(groups.value_or(std::vector<const EndpointGroup*>()), found);
  if (found.app_protocol.empty() && !listed.empty()) found.app_protocol = listed[0]->app_protocol;
  const bool headless = service.cluster_ip == "None";
  if (!headless && !service.cluster_ip.empty()) {
    return use_address(found.backend, AddressSource::kClusterIp, service.cluster_ip, number);
  }
  use_cluster_dns(found.backend, headless ? pod_port(found, listed) : number, options);
}

void use_absent_service(Resolution& found, int32_t number, const Catalog& catalog,
                        const BackendOptions& options) {
  if (catalog.is_whole() || !catalog.all<manifest::Service>().empty()) {
    found.problem = BackendProblem::kServiceMissing;
  } else if (number == 0) {
    found.problem = BackendProblem::kPortNameUnknown;
  }
  if (catalog.is_whole()) return;
  if (number != 0 || options.needs_port_numbers)
    return use_cluster_dns(found.backend, number, options);
  found.backend.source = AddressSource::kDns;
  found.backend.endpoints = {{dns_name(found.backend, options), 0}};
}

}  // namespace

bool asks_for_tls(std::string_view app_protocol) {
  return is_one_of(app_protocol, {"https", "grpcs", "wss", "kubernetes.io/wss", "tls"});
}

Resolution resolve(const BackendRef& ref, const Catalog& catalog, const BackendOptions& options) {
  Resolution found;
  found.service = ref.external ? nullptr : catalog.service(ref.name_space, ref.name.value);
  if (found.service != nullptr) {
    const bool by_target =
        options.accepts_target_port && names_port(ref) && found.service->external_name.empty();
    found.port = (by_target ? find_port_or_target : find_port)(*found.service, ref);
  }
  if (found.port != nullptr) found.app_protocol = found.port->app_protocol.value;
  const int32_t number = port_number(ref, found.port);
  found.backend = {ref.name_space, ref.name.value,
                   number != 0 ? std::to_string(number) : ref.port.name};

  if (ref.external) {
    use_address(found.backend, AddressSource::kExternalName, ref.name.value, number);
  } else if (found.service != nullptr) {
    use_service(found, number, catalog, options);
  } else {
    use_absent_service(found, number, catalog, options);
  }
  if (is_one_of(found.app_protocol, {"kubernetes.io/h2c", "h2c", "grpc", "http2"})) {
    found.backend.protocol = Protocol::kH2c;
  }
  found.overridden_by = find_override(ref, found, options);
  if (found.overridden_by != nullptr) {
    found.backend.source = AddressSource::kFlag;
    found.backend.endpoints = found.overridden_by->addresses;
    found.problem = BackendProblem::kNone;
    found.guessed_port = false;
  }
  return found;
}

}  // namespace minke::routes
