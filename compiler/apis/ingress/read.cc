// Ingress, in v1 and v1beta1, with the API server's rules for creating one.
#include <fmt/core.h>

#include "compiler/apis/ingress/objects.h"
#include "compiler/objects/core.h"
#include "compiler/objects/metadata.h"
#include "compiler/objects/names.h"

namespace minke::manifest {
namespace {

Shape resource_shape() {
  return fields({{"apiGroup", kString}, {"kind", kString}, {"name", kString}});
}

Shape ingress_shape_with(std::string_view default_backend, const Shape& backend) {
  const Shape path = fields({{"path", kString}, {"pathType", kString}, {"backend", backend}});
  const Shape rule = fields({{"host", kString}, {"http", fields({{"paths", list_of(path)}})}});
  const Shape tls = fields({{"hosts", list_of(kString)}, {"secretName", kString}});
  return object_shape(fields({{"ingressClassName", kString},
                              {default_backend, backend},
                              {"tls", list_of(tls)},
                              {"rules", list_of(rule)}}),
                      fields({{"loadBalancer", load_balancer_shape()}}));
}

// The two versions spell a backend differently.
struct BackendFields {
  BackendFields(const Field& backend, bool legacy)
      : whole(backend),
        resource(backend["resource"]),
        service(legacy ? backend["serviceName"] : backend["service"]["name"]),
        port_name(legacy ? backend["servicePort"] : backend["service"]["port"]["name"]),
        port_number(legacy ? backend["servicePort"] : backend["service"]["port"]["number"]),
        has_service(legacy ? service || port_name : static_cast<bool>(backend["service"])) {}

  Field whole, resource, service, port_name, port_number;
  bool has_service;
};

void validate_backend_port(const BackendFields& backend) {
  const bool named = !backend.port_name.view().empty(), numbered = backend.port_number.int32() != 0;
  if (named && numbered) {
    backend.whole.report(kConflictingFields, "a port has a name or a number, not both").span =
        backend.port_name.span();
  } else if (named) {
    backend.port_name.check(port_name);
  } else if (numbered) {
    backend.port_number.check_range(1, 65535);
  } else {
    backend.whole.report(kMissingField, "the backend needs a port, by name or number").span =
        backend.port_number.span();
  }
}

void validate_backend(const BackendFields& backend) {
  if (backend.resource && backend.has_service) {
    backend.whole.report(kConflictingFields, "a backend is a service or a resource, not both");
  } else if (backend.resource) {
    validate_object_reference(backend.resource);
  } else if (backend.has_service) {
    require_service_name(backend.service);
    validate_backend_port(backend);
  } else {
    backend.whole.report(kMissingField, "a backend with a service or a resource is required");
  }
}

IngressBackend backend_value(const BackendFields& backend) {
  const Field& port = backend.port_name.view().empty() ? backend.port_number : backend.port_name;
  IngressBackend value{
      .service = backend.service.text(), .port = read_port(port), .span = backend.whole.span()};
  if (backend.resource) {
    value.resource = backend.resource["kind"].string() + "/" + backend.resource["name"].string();
  }
  return value;
}

Fault literal_path(std::string_view text) {
  if (Fault fault = absolute_path(text)) return fault;
  for (const char* part : {"//", "/./", "/../", "%2f", "%2F"}) {
    if (text.contains(part)) return fmt::format("may not hold \"{}\"", part);
  }
  for (const char* end : {"/..", "/."}) {
    if (text.ends_with(end)) return fmt::format("may not end with \"{}\"", end);
  }
  return std::nullopt;
}

IngressPath read_path(const Field& entry, bool legacy) {
  const Field path = entry["path"], type = entry["pathType"];
  const BackendFields backend(entry["backend"], legacy);
  IngressPath value{.path = path.text(), .backend = backend_value(backend)};
  if (type.view() == "Exact") value.type = PathType::kExact;
  if (type.view() == "Prefix") value.type = PathType::kPrefix;
  if (!type && !legacy) {  // The server looks no further.
    type.report(kMissingField, "this path has no pathType").fix =
        "add pathType: Prefix, Exact or ImplementationSpecific";
    return value;
  }
  if (value.type != PathType::kImplementationSpecific) {
    path.require(literal_path);
  } else if (!type || type.check_one_of({"Exact", "Prefix", "ImplementationSpecific"})) {
    path.check_if_set(absolute_path);
  }
  validate_backend(backend);
  return value;
}

IngressRule read_rule(const Field& rule, bool legacy) {
  const Field host = rule["host"], http = rule["http"];
  IngressRule value{.host = host.text()};
  host.check_if_set(rule_host);
  const auto paths = http["paths"].elements();
  value.paths.reserve(paths.size());
  for (const Field& path : paths) value.paths.push_back(read_path(path, legacy));
  if (http && paths.empty()) http["paths"].report_missing();
  return value;
}

IngressTls read_tls(const Field& tls, bool check_secret) {
  IngressTls value{.secret = tls["secretName"].text()};
  for (const Field& host : tls["hosts"].elements()) {
    host.check(host_pattern);
    value.hosts.push_back(host.text());
  }
  if (check_secret) tls["secretName"].check_if_set(dns_subdomain);
  return value;
}

void validate_class_annotation(const Field& root, const std::string& class_name) {
  const Field annotation = root["metadata"]["annotations"]["kubernetes.io/ingress.class"];
  if (!annotation.is(NodeType::kString) && !annotation.is(NodeType::kNull)) return;
  if (annotation.view() == class_name) return;
  Finding& finding = annotation.report(
      kConflictingFields,
      fmt::format("this annotation differs from ingressClassName {}", in_quotes(class_name)));
  finding.field = "annotations.kubernetes.io/ingress.class";  // As the server spells it.
  finding.fix = "remove the annotation";
}

std::string v1_backend(const Field& legacy) {
  const PortRef port = read_port(legacy["servicePort"]);
  return fmt::format("service: {{name: {}, port: {{{}: {}}}}}", legacy["serviceName"].view(),
                     port.name.empty() ? "number" : "name",
                     port.name.empty() ? std::to_string(port.number) : port.name);
}

}  // namespace

Shape ingress_shape() {
  const Shape port = fields({{"name", kString}, {"number", kInt32}});
  const Shape service = fields({{"name", kString}, {"port", port}});
  return ingress_shape_with("defaultBackend",
                            fields({{"service", service}, {"resource", resource_shape()}}));
}

Shape legacy_ingress_shape() {
  return ingress_shape_with(
      "backend",
      fields({{"serviceName", kString}, {"servicePort", kPort}, {"resource", resource_shape()}}));
}

void read_ingress(const Field& root, Ingress& ingress) {
  const Field spec = root["spec"];
  const bool legacy = ingress.legacy = ingress.api_version.value.ends_with("beta1");
  // The server asks less of an update, so a stored object may break two of its rules.
  const bool stored = root.is_stored();
  if (const Field field = spec[legacy ? "backend" : "defaultBackend"]) {
    const BackendFields backend(field, legacy);
    validate_backend(backend);
    ingress.default_backend = backend_value(backend);
  }
  for (const Field& rule : spec["rules"].elements())
    ingress.rules.push_back(read_rule(rule, legacy));
  if (ingress.rules.empty() && !ingress.default_backend) {
    spec.report(kMissingField, "an Ingress needs rules or a default backend");
  }
  for (const Field& tls : spec["tls"].elements()) {
    ingress.tls.push_back(read_tls(tls, !legacy && !stored));
  }
  if (const Field name = spec["ingressClassName"]) {
    name.check(dns_subdomain);
    if (!stored) validate_class_annotation(root, name.string());
    ingress.class_name = name.text();
  }
}

std::string ingress_migration(const Field& root) {
  std::string advice, example;
  bool lacks_type = false;
  if (const Field backend = root["spec"]["backend"]) {
    advice += "; rename spec.backend to defaultBackend";
    if (backend["serviceName"]) example = v1_backend(backend);
  }
  for (const Field& rule : root["spec"]["rules"].elements()) {
    for (const Field& path : rule["http"]["paths"].elements()) {
      lacks_type |= !path["pathType"];
      if (example.empty() && path["backend"]["serviceName"]) example = v1_backend(path["backend"]);
    }
  }
  if (lacks_type) advice += "; give each path pathType: ImplementationSpecific";
  return example.empty() ? advice : advice + "; spell each backend like " + example;
}

}  // namespace minke::manifest
