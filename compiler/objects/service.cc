// A Service and its addresses, as EndpointSlices or Endpoints.
#include <fmt/core.h>
#include <algorithm>
#include "compiler/objects/core.h"
#include "compiler/objects/metadata.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

Shape endpoint_ports_shape() {
  return list_of(fields({{"name", kString}, {"port", kInt32}, {"appProtocol", kString}}));
}

std::vector<EndpointPort> read_endpoint_ports(const Field& ports) {
  std::vector<EndpointPort> values;
  for (const Field& port : ports.elements()) {
    values.push_back({port["name"].string(), port["port"].int32(), port["appProtocol"].string()});
  }
  return values;
}

ServicePort read_service_port(const Field& port) {
  ServicePort value{.name = port["name"].string(),
                    .port = port["port"].int32(),
                    .target = read_port(port["targetPort"]),
                    .protocol = port["protocol"].string(),
                    .app_protocol = port["appProtocol"].text()};
  if (value.protocol.empty()) value.protocol = "TCP";
  if (value.target.name.empty() && value.target.number == 0) value.target.number = value.port;
  return value;
}

std::string read_selector(const Field& selector) {
  std::vector<std::string> pairs;
  for (const Field& label : selector.entries())
    pairs.push_back(fmt::format("{}={}", label.node().key, label.node().text));
  std::ranges::sort(pairs);
  return join(pairs, ",");
}

// Defaults are left out, since a cluster writes them and a file does not.
std::string read_balancing(const Field& spec) {
  std::vector<std::string> parts;
  for (const auto& [key, usual] : {std::pair("sessionAffinity", "None"),
                                   {"internalTrafficPolicy", "Cluster"},
                                   {"trafficDistribution", ""},
                                   {"publishNotReadyAddresses", "false"}}) {
    const std::string_view value = spec[key].node().text;
    if (spec[key] && value != usual) parts.push_back(fmt::format("{}: {}", key, value));
  }
  return join(parts, ", ");
}

}  // namespace

PortRef read_port(const Field& port) { return {port.string(), port.int32(), port.span()}; }

Shape load_balancer_shape() {
  const Shape port = fields({{"port", kInt32}, {"protocol", kString}, {"error", kString}});
  const Shape point = fields({{"ip", kString}, {"hostname", kString}, {"ports", list_of(port)}});
  return fields({{"ingress", list_of(point)}});
}

Shape service_shape() {
  const Shape port = fields({{"name", kString},
                             {"port", kInt32},
                             {"targetPort", kPort},
                             {"protocol", kString},
                             {"appProtocol", kString}});
  return partial_object_shape({{"spec", fields({{"type", kString},
                                                {"clusterIP", kString},
                                                {"externalName", kString},
                                                {"ports", list_of(port)}})}});
}

void read_service(const Field& root, Service& service) {
  const Field spec = root["spec"];
  service.type = spec["type"].string();
  service.selector = read_selector(spec["selector"]);
  service.balancing = read_balancing(spec);
  service.cluster_ip = spec["clusterIP"].string();
  if (service.type == "ExternalName") service.external_name = spec["externalName"].string();
  for (const Field& port : spec["ports"].elements())
    service.ports.push_back(read_service_port(port));
}

Shape endpoint_slice_shape() {
  const Shape conditions = fields({{"ready", kBool}, {"serving", kBool}, {"terminating", kBool}});
  const Shape endpoint = fields({{"addresses", list_of(kString)}, {"conditions", conditions}});
  return partial_object_shape(
      {{"ports", endpoint_ports_shape()}, {"endpoints", list_of(endpoint)}});
}

void read_endpoint_slice(const Field& root, EndpointSlice& slice) {
  if (const Entry* label = slice.label("kubernetes.io/service-name")) {
    slice.service = label->value.value;
  }
  slice.group.ports = read_endpoint_ports(root["ports"]);
  for (const Field& endpoint : root["endpoints"].elements()) {
    // Kubernetes gives no meaning to an endpoint's further addresses.
    const auto addresses = endpoint["addresses"].elements();
    if (addresses.empty() || addresses[0].view().empty()) continue;
    const Field conditions = endpoint["conditions"];
    slice.group.addresses.push_back({.address = addresses[0].string(),
                                     .ready = conditions["ready"].boolean(true),
                                     .serving = conditions["serving"].boolean(true),
                                     .terminating = conditions["terminating"].boolean(false)});
  }
}

Shape endpoints_shape() {
  const Shape addresses = list_of(fields({{"ip", kString}}));
  const Shape subset = fields({{"addresses", addresses},
                               {"notReadyAddresses", addresses},
                               {"ports", endpoint_ports_shape()}});
  return partial_object_shape({{"subsets", list_of(subset)}});
}

void read_endpoints(const Field& root, Endpoints& endpoints) {
  for (const Field& subset : root["subsets"].elements()) {
    EndpointGroup group{.ports = read_endpoint_ports(subset["ports"])};
    for (const bool ready : {true, false}) {
      for (const Field& address : subset[ready ? "addresses" : "notReadyAddresses"].elements()) {
        const std::string ip = address["ip"].string();
        if (!ip.empty())
          group.addresses.push_back({.address = ip, .ready = ready, .serving = ready});
      }
    }
    endpoints.subsets.push_back(std::move(group));
  }
}

}  // namespace minke::manifest
