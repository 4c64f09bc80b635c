// A build learns of endpoints only through routes::resolve, and does nothing with the addresses but
// copy them into the table's backends. So if every port of a Service resolves as before but for its
// addresses, a new build would give the old table with the new addresses.
#include "compiler/cluster/new_addresses.h"

#include <algorithm>
#include <set>
#include <string>
#include <tuple>

namespace minke::cluster {
namespace {

using manifest::Service;

// As a Backend has them: the namespace, the Service and the port.
using PortName = std::tuple<std::string, std::string, std::string>;
using AddressesByPort = std::map<PortName, std::vector<HostPort>, std::less<>>;

bool resolve_alike(const routes::Resolution& old, const routes::Resolution& now) {
  const auto all_but_addresses = [](const routes::Resolution& found) {
    return std::tie(found.problem, found.app_protocol, found.guessed_port, found.backend.port,
                    found.backend.protocol, found.backend.source);
  };
  return all_but_addresses(old) == all_but_addresses(now) &&
         (now.backend.source == AddressSource::kEndpoints || old.backend == now.backend);
}

// False if more than addresses has changed.
bool add_ports(const Service& service, const routes::Catalog& old, const routes::Catalog& now,
               const routes::BackendOptions& options, AddressesByPort& addresses) {
  for (const manifest::ServicePort& port : service.ports) {
    if (port.protocol != "TCP") continue;
    const routes::BackendRef ref{.name_space = service.name_space,
                                 .name = {service.name.value},
                                 .port = {.number = port.port}};
    routes::Resolution found = routes::resolve(ref, now, options);
    // Of two ports with one number, a Backend does not say which it stands for.
    if (found.port != &port || !resolve_alike(routes::resolve(ref, old, options), found))
      return false;
    if (found.backend.source != AddressSource::kEndpoints) continue;
    addresses[{service.name_space, service.name.value, found.backend.port}] =
        std::move(found.backend.endpoints);
  }
  return true;
}

bool has_faulty_endpoints(const Service& service, const routes::Catalog& catalog,
                          const std::set<const Source*>& faulty) {
  const auto is_faulty = [&](const manifest::Object* object) {
    return object != nullptr && faulty.contains(object->source.get());
  };
  return is_faulty(catalog.endpoints(service.name_space, service.name.value)) ||
         std::ranges::any_of(catalog.slices(service), is_faulty);
}

}  // namespace

std::optional<NewAddresses> find_new_addresses(const driver::Build& build,
                                               const routes::BackendOptions& options,
                                               const Mirror& mirror,
                                               std::span<const Dependency> changed) {
  const routes::Catalog& old = *build.catalog;
  const routes::Catalog now(mirror.manifests_of(changed));
  if (!now.objects().findings.empty()) return std::nullopt;
  std::set<const Source*> faulty;
  for (const Finding& finding : old.objects().findings) faulty.insert(finding.source.get());

  AddressesByPort by_port;
  for (const auto& [kind, name_space, name] : changed) {
    // The mirror keeps an object for as long as its text stays, so their addresses tell.
    const Service* service = old.service(name_space, name);
    if (kind != Service::kKind || service != now.service(name_space, name)) return std::nullopt;
    if (service == nullptr) continue;
    if (has_faulty_endpoints(*service, old, faulty) ||
        !add_ports(*service, old, now, options, by_port))
      return std::nullopt;
  }

  NewAddresses addresses;
  for (BackendId id = 0; id < build.table.backends.size(); ++id) {
    const Backend& backend = build.table.backends[id];
    const auto found = by_port.find(std::tie(backend.name_space, backend.name, backend.port));
    if (found != by_port.end() && backend.source == AddressSource::kEndpoints)
      addresses.emplace(id, found->second);
  }
  return addresses;
}

}  // namespace minke::cluster
