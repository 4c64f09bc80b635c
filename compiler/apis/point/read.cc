// IngressPoint, and the Claim that one may join.
#include <fmt/core.h>

#include "compiler/apis/point/objects.h"
#include "compiler/objects/core.h"
#include "compiler/objects/metadata.h"
#include "compiler/objects/names.h"
#include "runtime/base/host_port.h"

namespace minke::manifest {
namespace {

bool names_network(const Field& type) {
  if (type) type.check_one_of({"l7", "application", "network", "l4"});
  return type.view() == "network" || type.view() == "l4";
}

bool is_network(const Field& root) {
  const Field in_metadata = root["metadata"]["type"], in_spec = root["spec"]["type"];
  const bool by_metadata = names_network(in_metadata), by_spec = names_network(in_spec);
  if (in_metadata && in_spec && by_metadata != by_spec) {
    in_spec.report(kConflictingFields, "spec.type differs from metadata.type");
  }
  return by_metadata || by_spec;
}

PointService read_point_service(const Field& service, const IngressPoint& point) {
  const Field name = service["name"], name_space = service["namespace"], port = service["port"];
  if (service) {
    require_service_name(name);
  } else {
    service.report_missing();
  }
  name_space.check_if_set(dns_label);
  port.is(NodeType::kString) ? port.check(port_name) : port.check_range(1, 65535);
  PointService value{name.text(), name_space.text(), read_port(port)};
  if (value.name_space.value.empty()) value.name_space.value = point.name_space;
  return value;
}

PointHost read_point_host(const Field& entry, const IngressPoint& point) {
  PointHost value{.host = entry.key()};
  if (const Fault fault = rule_host(value.host.value)) {
    entry.report(kInvalidValue, fmt::format("host {} {}", in_quotes(value.host.value), *fault))
        .span = value.host.span;
  }
  for (const Field& path : entry.elements()) {
    path["url"].require(absolute_path);
    value.paths.push_back({path["url"].text(), read_point_service(path["service"], point)});
  }
  if (value.paths.empty()) entry.report(kMissingField, "this host has no paths");
  return value;
}

void read_point_tls(const Field& spec, IngressPoint& point) {
  const Field mode = spec["tlsMode"], secret = spec["secret"];
  point.secret = secret.text();
  point.tls_mode.span = mode.span();
  const bool has_secret = !secret.view().empty();
  secret.check_if_set(dns_subdomain);
  if (mode && !mode.check_one_of({"Termination", "Passthrough"})) return;
  if (mode.view() == "Passthrough") {
    point.tls_mode.value = TlsMode::kPassthrough;
    if (has_secret) secret.report(kConflictingFields, "tlsMode: Passthrough takes no secret");
    if (!point.network) mode.report(kConflictingFields, "tlsMode: Passthrough needs type: network");
  } else if (mode || (has_secret && !point.network)) {
    point.tls_mode.value = TlsMode::kTermination;
    if (!has_secret) {
      secret.report(kMissingField, "tlsMode: Termination needs a secret").span = mode.span();
    }
  } else if (has_secret) {
    secret.report(kConflictingFields, "a secret needs tlsMode: Termination");
  }
}

void validate_network_point(const Field& spec) {
  if (const Field map = spec["pathMap"]) {
    map.report(kConflictingFields, "an IngressPoint of type network has no pathMap").fix =
        "name its backend in spec.service, or make it of type l7";
  }
  if (spec["tlsMode"] && spec["host"].view().empty()) {
    spec["host"].report(kMissingField, "a TLS stream needs a host, which clients name by SNI");
  }
  if (spec["tlsMode"] && spec["host"].view().starts_with("*.")) {
    spec["host"].report_invalid(
        "may not be a wildcard: a stream takes the one SNI name equal to it");
  }
  if (!spec["tlsMode"] && !spec["port"]) {
    spec["port"].report(kMissingField, "a stream with no tlsMode needs a port to listen on");
  }
}

void validate_l7_point(const Field& spec) {
  if (spec["pathMap"].entries().empty()) spec["pathMap"].report_missing();
  for (const char* key : {"service", "port"}) {
    if (spec[key])
      spec[key].report(kConflictingFields, fmt::format("spec.{} needs type: network", key));
  }
}

Fault claim_address(std::string_view text) {
  const auto address = parse_host_port(text, 80);
  const bool valid = address && is_ip_address(address->host);
  return valid ? Fault() : "must be an IP address, perhaps with a port";
}

}  // namespace

Shape ingress_point_shape() {
  const Shape service = fields({{"name", kString}, {"namespace", kString}, {"port", kPort}});
  const Shape path = fields({{"url", kString}, {"service", service}});
  Shape metadata = metadata_shape();
  metadata.members.push_back({"type", kString});
  return object_shape(fields({{"type", kString},
                              {"host", kString},
                              {"tlsMode", kString},
                              {"secret", kString},
                              {"claim", kString},
                              {"ingressClassName", kString},
                              {"pathMap", map_of(list_of(path))},
                              {"service", service},
                              {"port", kInt32}}),
                      fields({{"address", kString}, {"loadBalancer", load_balancer_shape()}}),
                      metadata);
}

void read_ingress_point(const Field& root, IngressPoint& point) {
  const Field spec = root["spec"];
  point.network = is_network(root);
  point.network ? validate_network_point(spec) : validate_l7_point(spec);
  spec["host"].check_if_set(rule_host);
  point.host = spec["host"].text();
  spec["claim"].check_if_set(dns_subdomain);
  point.claim = spec["claim"].text();
  spec["port"].check_range(1, 65535);
  point.port = {spec["port"].int32(), spec["port"].span()};
  if (const Field name = spec["ingressClassName"]) {
    name.check(dns_subdomain);
    point.class_name = name.text();
  }
  if (const Field service = spec["service"]) point.service = read_point_service(service, point);
  for (const Field& entry : spec["pathMap"].entries()) {
    point.path_map.push_back(read_point_host(entry, point));
  }
  read_point_tls(spec, point);
}

Shape claim_shape() {
  return object_shape(fields({{"class", kString}, {"address", kString}}),
                      fields({{"address", kString}}));
}

void read_claim(const Field& root, Claim& claim) {
  const Field name = root["spec"]["class"], address = root["spec"]["address"];
  name.require(dns_subdomain);
  address.require(claim_address);
  claim.class_name = name.text();
  claim.address = address.text();
}

}  // namespace minke::manifest
