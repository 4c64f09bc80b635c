#include <algorithm>

#include "compiler/controllers/traefik/objects.h"
#include "compiler/objects/metadata.h"
#include "compiler/routes/api.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace minke::traefik {
namespace {

using manifest::Field;
using manifest::NodeType;
using manifest::Shape;

Shape reference_shape() {
  return manifest::fields({{"name", manifest::kString}, {"namespace", manifest::kString}});
}

Shape services_shape() {
  using namespace manifest;
  return list_of(fields({{"name", kString},
                         {"namespace", kString},
                         {"kind", kString},
                         {"port", kPort},
                         {"weight", kInt64},
                         {"scheme", kString},
                         {"passHostHeader", kBool}}));
}

Shape ingress_route_shape() {
  using namespace manifest;
  const Shape route = fields({{"match", kString},
                              {"priority", kInt64},
                              {"syntax", kString},
                              {"middlewares", list_of(reference_shape())},
                              {"services", services_shape()}});
  return partial_object_shape({{"spec", fields({{"ingressClassName", kString},
                                                {"entryPoints", list_of(kString)},
                                                {"parentRefs", list_of(reference_shape())},
                                                {"routes", list_of(route)},
                                                {"tls", fields({{"secretName", kString}})}})}});
}

// A snapshot of a cluster has fingerprints for the strings of each type that is not named here,
// such as headers, forwardAuth and plugin.
Shape middleware_shape() {
  using namespace manifest;
  const Shape replacing =
      fields({{"regex", kString}, {"replacement", kString}, {"permanent", kBool}});
  Shape spec = fields(
      {{"addPrefix", fields({{"prefix", kString}})},
       {"chain", fields({{"middlewares", list_of(reference_shape())}})},
       {"redirectRegex", replacing},
       {"redirectScheme", fields({{"scheme", kString}, {"port", kString}, {"permanent", kBool}})},
       {"replacePath", fields({{"path", kString}})},
       {"replacePathRegex", replacing},
       {"stripPrefix", fields({{"prefixes", list_of(kString)}})},
       {"stripPrefixRegex", fields({{"regex", list_of(kString)}})}});
  for (const char* type : {"basicAuth", "buffering", "circuitBreaker", "compress", "contentType",
                           "digestAuth", "errors", "grpcWeb", "inFlightReq", "ipAllowList",
                           "ipWhiteList", "passTLSClientCert", "rateLimit", "retry"})
    spec.members.push_back({type, kAny});
  return partial_object_shape({{"spec", spec}});
}

Shape traefik_service_shape() {
  using namespace manifest;
  return partial_object_shape(
      {{"spec", fields({{"weighted", fields({{"services", services_shape()}})},
                        {"failover", kAny},
                        {"highestRandomWeight", kAny},
                        {"mirroring", kAny}})}});
}

Written written_at(const Field& field) { return {field.string(), field.span(), field.path()}; }

int64_t integer_at(const Field& field, int64_t otherwise) {
  return field.is(NodeType::kInteger) ? field.node().integer : otherwise;
}

std::vector<std::string> strings_at(const Field& list) {
  std::vector<std::string> strings;
  for (const Field& element : list.elements()) strings.push_back(element.string());
  return strings;
}

std::string fields_but(const Field& map, std::initializer_list<std::string_view> left_out) {
  std::vector<std::string> parts;
  for (const Field& entry : map.entries()) {
    if (std::ranges::count(left_out, entry.node().key) == 0)
      parts.push_back(fmt::format("{}: {}", entry.node().key, entry.as_one_line()));
  }
  std::ranges::sort(parts);
  return join(parts, ", ");
}

Reference read_reference(const Field& field) {
  if (!field["name"]) field["name"].report_missing();
  return {written_at(field["name"]), field["namespace"].string()};
}

std::vector<Reference> read_references(const Field& list) {
  std::vector<Reference> references;
  for (const Field& element : list.elements()) references.push_back(read_reference(element));
  return references;
}

ServiceReference read_service_reference(const Field& field) {
  const Field port = field["port"];
  if (field["kind"]) field["kind"].check_one_of({"Service", "TraefikService"});
  ServiceReference service{read_reference(field)};
  service.is_traefik_service = field["kind"].view() == TraefikService::kKind;
  service.port = {port.string(), port.int32(), port.span()};
  service.port_field = port.path();
  service.weight = integer_at(field["weight"], 1);
  service.scheme = field["scheme"].string();
  service.passes_host = field["passHostHeader"].boolean(true);
  service.is_native = field["nativeLB"].boolean(false) || field["nodePortLB"].boolean(false);
  service.has_middlewares = !field["middlewares"].elements().empty();
  service.other_fields = fields_but(
      field, {"name", "namespace", "kind", "port", "weight", "scheme", "passHostHeader"});
  return service;
}

std::vector<ServiceReference> read_service_references(const Field& list) {
  std::vector<ServiceReference> services;
  for (const Field& element : list.elements()) services.push_back(read_service_reference(element));
  return services;
}

void read_ingress_route(const Field& root, IngressRoute& object) {
  const Field spec = root["spec"], tls = spec["tls"];
  if (!spec["routes"]) spec["routes"].report_missing();
  for (const Field& route : spec["routes"].elements()) {
    if (!route["match"]) route["match"].report_missing();
    if (route["kind"]) route["kind"].check_one_of({"Rule"});
    object.routes.push_back({written_at(route["match"]), integer_at(route["priority"], 0),
                             route["syntax"].string(), read_references(route["middlewares"]),
                             read_service_references(route["services"])});
  }
  object.class_name = written_at(spec["ingressClassName"]);
  object.entry_points = strings_at(spec["entryPoints"]);
  object.parents = read_references(spec["parentRefs"]);
  object.has_tls = tls.is(NodeType::kMap);
  object.secret = written_at(tls["secretName"]);
  if (tls["options"]) object.tls_options = tls["options"].as_one_line();
  object.other_tls = fields_but(tls, {"secretName", "options"});
}

std::string odd_field_of(const Field& spec) {
  if (spec["stripPrefix"]["forceSlash"].boolean(false)) return "forceSlash";
  for (const char* name : {"sslRedirect", "sslTemporaryRedirect", "sslForceHost"}) {
    if (spec["headers"][name].boolean(false)) return name;
  }
  for (const Field& header : spec["headers"]["customRequestHeaders"].entries()) {
    if (equals_ignoring_case(header.node().key, "host")) return "a Host in customRequestHeaders";
  }
  return "";
}

// It is the same for a value and for what a snapshot of a cluster holds in its place.
std::string fingerprint_of(const Field& field) {
  if (field.is(NodeType::kString)) return routes::secret_fingerprint(field.view());
  std::vector<std::string> parts;
  if (field.is(NodeType::kMap)) {
    for (const Field& entry : field.entries()) {
      if (entry) parts.push_back(fmt::format("{}: {}", entry.node().key, fingerprint_of(entry)));
    }
    std::ranges::sort(parts);
    return fingerprint("{" + join(parts, ", "));
  }
  if (!field.is(NodeType::kList)) return field ? field.as_one_line() : "null";
  for (const Field& element : field.elements()) parts.push_back(fingerprint_of(element));
  return fingerprint("[" + join(parts, ", "));
}

void read_middleware(const Field& root, Middleware& middleware) {
  const Field spec = root["spec"];
  for (const Field& entry : spec.entries()) {
    if (entry) middleware.types.emplace_back(entry.node().key);
  }
  if (middleware.types.empty()) return;
  const Field own = spec[middleware.types[0]];
  middleware.content = own.as_one_line();
  middleware.content_fingerprint = fingerprint_of(spec);
  middleware.content_hash = hash64(middleware.content_fingerprint);
  middleware.list = strings_at(own["prefixes"] ? own["prefixes"] : own["regex"]);
  for (const char* name : {"prefix", "path", "regex", "scheme"})
    middleware.text += own[name].view();
  middleware.replacement = (own["port"] ? own["port"] : own["replacement"]).string();
  middleware.permanent = own["permanent"].boolean(false);
  middleware.chain = read_references(spec["chain"]["middlewares"]);
  middleware.checks_hosts = !own["allowedHosts"].elements().empty();
  middleware.odd_field = odd_field_of(spec);
}

void read_traefik_service(const Field& root, TraefikService& service) {
  const Field spec = root["spec"], weighted = spec["weighted"];
  service.weighted = read_service_references(weighted["services"]);
  service.other_fields = weighted ? fields_but(weighted, {"services"}) : fields_but(spec, {});
  for (const Field& one :
       {spec["mirroring"], spec["failover"]["service"], spec["failover"]["fallback"]}) {
    if (one) service.others.push_back(read_service_reference(one));
  }
  for (const Field& list : {spec["mirroring"]["mirrors"], spec["highestRandomWeight"]["services"]})
    std::ranges::move(read_service_references(list), std::back_inserter(service.others));
}

template <typename T, auto kShape, auto kRead>
manifest::Kind own_kind(std::string_view plural) {
  return manifest::kind_for<T>(
      {.plural = plural,
       .coverage = manifest::Coverage::kPartial,
       .is_crd = true,
       .vendor = kVendor,
       .versions = {manifest::version<kShape, kRead>("traefik.io/v1alpha1").only_in_files()}});
}

}  // namespace

std::vector<manifest::Kind> kinds() {
  std::vector all = {
      own_kind<IngressRoute, ingress_route_shape, read_ingress_route>("ingressroutes"),
      own_kind<Middleware, middleware_shape, read_middleware>("middlewares"),
      own_kind<TraefikService, traefik_service_shape, read_traefik_service>("traefikservices")};
  all[0].declare = routes::declare_as<IngressRoute, declare_ingress_route>;
  return all;
}

}  // namespace minke::traefik
