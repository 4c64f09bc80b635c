// An object's status as the API spells it.
#include <algorithm>
#include <set>

#include "compiler/cluster/status.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::cluster {
namespace {

Json kong_fields(const ObjectStatus& status) {
  const KongStatus& kong = *status.kong;
  const bool registered = status.problem.empty();
  Json fields = {{"kongStatus", registered ? "Registered" : "Unregistered"}, {"kongId", kong.id}};
  if (status.object->kind == "KongRoute") {
    fields["serviceIdRef"] = text_or_null(kong.service_id);
    if (status.object->api_version.value.starts_with("apim."))
      fields["serviceRefId"] = text_or_null(kong.service_id);
  }
  fields["url"] = text_or_null(registered ? kong.url : "");
  fields["createdAt"] = kong.created_at ? Json(*kong.created_at) : Json();
  return fields;
}

// Sorted, so that every replica writes the same list.
Json load_balancer(std::span<const std::string> addresses) {
  std::set<std::string> hosts;
  for (const std::string& address : addresses) {
    if (const auto parsed = parse_host_port(address, 0)) hosts.insert(parsed->host);
  }
  Json entries = Json::array();
  for (const std::string& host : hosts)
    entries.push_back({{is_ip_address(host) ? "ip" : "hostname", host}});
  return {{"ingress", std::move(entries)}};
}

}  // namespace

Json status_fields(const ObjectStatus& status, std::span<const std::string> addresses) {
  if (status.kong) return kong_fields(status);
  if (addresses.empty()) return Json::object();
  const manifest::Object& object = *status.object;
  if (object.kind == "Ingress") return {{"loadBalancer", load_balancer(addresses)}};
  const std::string& first = *std::ranges::min_element(addresses);
  if (object.kind == "Claim") return {{"address", first}};
  const bool network = static_cast<const manifest::IngressPoint&>(object).network;
  return {{"address", network ? Json() : Json(first)},
          {"loadBalancer", network ? load_balancer(addresses) : Json()}};
}

}  // namespace minke::cluster
