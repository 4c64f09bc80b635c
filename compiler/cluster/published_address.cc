#include "compiler/cluster/published_address.h"

#include <algorithm>

#include "runtime/base/json.h"

namespace minke::cluster {
namespace {

SortedJson member(const SortedJson& value, const char* key) {
  return value.contains(key) ? value[key] : SortedJson();
}

std::vector<std::string> addresses_of_service(const Stored& service) {
  const SortedJson spec = member(SortedJson::parse(service.source->text()), "spec");
  const SortedJson status = SortedJson::parse(service.status, nullptr, /*allow_exceptions=*/false);
  std::vector<std::string> addresses;
  const auto add = [&](const SortedJson& address) {
    if (address.is_string() && address != "None" && !address.get<std::string>().empty())
      addresses.push_back(address.get<std::string>());
  };
  for (const SortedJson& entry : member(member(status, "loadBalancer"), "ingress")) {
    add(member(entry, entry.contains("ip") ? "ip" : "hostname"));
  }
  for (const SortedJson& address : member(spec, "externalIPs")) add(address);
  add(member(spec, "externalName"));
  if (addresses.empty() && member(spec, "type") != "LoadBalancer") add(member(spec, "clusterIP"));
  return addresses;
}

}  // namespace

std::vector<std::string> published_addresses(const AddressOptions& options, const Mirror& mirror,
                                             const Table& table) {
  std::vector<std::string> addresses = options.addresses;
  if (options.service) {
    const auto service = mirror.find(*options.service);
    if (service) std::ranges::move(addresses_of_service(*service), std::back_inserter(addresses));
  } else if (addresses.empty() && !table.address.empty()) {
    addresses.push_back(table.address);
  }
  return addresses;
}

}  // namespace minke::cluster
