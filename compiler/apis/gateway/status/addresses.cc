#include "compiler/apis/gateway/status/addresses.h"

#include <fmt/core.h>

#include <set>

#include "compiler/apis/gateway/references.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

// minke makes no load balancer. So a Gateway can have an address that it asks for only if that is
// one of the gateway's own. If nobody has said what those are, it is taken to be.
struct AddressState {
  AddressState(const Gateway& gateway, routes::Addresses published, bool is_awaited) {
    std::set<std::string> own;  // Sorted, so that every replica writes the same list.
    for (const std::string& address : published) {
      if (const auto parsed = parse_host_port(address, 0)) own.insert(parsed->host);
    }
    if (own.empty() && is_awaited) {
      fault = {"AddressNotAssigned", "the gateway's Service has no address yet"};
      return;
    }
    bool takes_any = gateway.addresses.empty();
    for (const auto& [type, value] : gateway.addresses) {
      takes_any |= value.empty();
      if (value.empty()) continue;
      if (own.erase(to_lower(value)) > 0 || published.empty()) {
        add(type.value, value);
      } else if (!fault) {
        fault = {"AddressNotUsable", fmt::format("{} is not an address of this gateway", value)};
      }
    }
    for (const std::string& host : own) {
      if (takes_any) add(is_ip_address(host) ? "IPAddress" : "Hostname", host);
    }
  }

  void add(const std::string& type, const std::string& value) {
    constexpr size_t kMost = 16;  // The API server refuses more.
    if (json.size() < kMost) json.push_back({{"type", type}, {"value", value}});
  }

  Json json = Json::array();
  std::optional<Fault> fault;
};

}  // namespace

Json with_addresses(Json status, const Gateway& gateway, routes::Addresses published,
                    bool is_awaited) {
  const AddressState addresses(gateway, published, is_awaited);
  if (!addresses.json.empty()) status["addresses"] = addresses.json;
  Json& programmed = status["conditions"][1];
  if (addresses.fault && programmed["status"] == "True") {
    programmed.update({{"status", "False"},
                       {"reason", addresses.fault->reason},
                       {"message", addresses.fault->message}});
  }
  return status;
}

}  // namespace minke::gateway
