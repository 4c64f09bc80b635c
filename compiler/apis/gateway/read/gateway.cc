// GatewayClass, Gateway and ListenerSet.
#include "compiler/apis/gateway/read/fields.h"

namespace minke::gateway {
namespace {

Admission read_admission(const Field& namespaces, Admission::From usual) {
  using From = Admission::From;
  const std::string_view from = namespaces["from"].view();
  const Field selector = namespaces["selector"];
  // No selector selects nothing, and an empty one everything.
  Admission admission{.from = from.empty()                     ? usual
                              : from == "All"                  ? From::kAll
                              : from == "Same"                 ? From::kSame
                              : from == "Selector" && selector ? From::kSelector
                                                               : From::kNone};
  for (const Field& label : selector["matchLabels"].entries())
    admission.selector.push_back({label.key().value, false, std::vector{label.string()}});
  for (const Field& expression : selector["matchExpressions"].elements()) {
    const std::string_view test = expression["operator"].view();
    Admission::Requirement& requirement = admission.selector.emplace_back();
    requirement.key = expression["key"].string();
    requirement.negated = test == "NotIn" || test == "DoesNotExist";
    if (!test.contains("Exist")) requirement.values = read_strings(expression["values"]);
  }
  return admission;
}

void read_listeners(const Field& spec, ListenerOwner& owner) {
  for (const Field& field : spec["listeners"].elements()) {
    const Field tls = field["tls"], allowed = field["allowedRoutes"];
    ListenerSpec listener{
        .name = field["name"].text(),
        .hostname = field["hostname"].text(),
        .port = {field["port"].int32(), field["port"].span()},
        .protocol = field["protocol"].text(),
        .passthrough = tls["mode"].view() == "Passthrough",
        .certificates = read_references(tls["certificateRefs"], owner, "", "Secret"),
        .namespaces = read_admission(allowed["namespaces"], Admission::From::kSame)};
    for (const Field& kind : allowed["kinds"].elements())
      listener.kinds.emplace_back(read_reference(kind, owner, kGroup)).name = kind["kind"].text();
    keep_opaque(tls["options"], owner);
    owner.listeners.push_back(std::move(listener));
  }
}

std::optional<ClientCheck> read_client_check(const Field& validation, const Gateway& gateway) {
  if (!validation) return std::nullopt;
  return ClientCheck{.field = validation.path(),
                     .authorities = read_references(validation["caCertificateRefs"], gateway),
                     .is_optional = validation["mode"].view() == "AllowInsecureFallback"};
}

void read_gateway_tls(const Field& tls, Gateway& gateway) {
  if (const Field certificate = tls["backend"]["clientCertificateRef"])
    gateway.backend_certificate = read_reference(certificate, gateway, "", "Secret");
  const Field frontend = tls["frontend"];
  gateway.client_checks[0] = read_client_check(frontend["default"]["validation"], gateway);
  for (const Field& entry : frontend["perPort"].elements()) {
    gateway.client_checks[entry["port"].int32()] =
        read_client_check(entry["tls"]["validation"], gateway);
  }
}

}  // namespace

void read_class(const Field& root, GatewayClass& object) {
  object.controller = root["spec"]["controllerName"].string();
  const Field parameters = root["spec"]["parametersRef"];
  if (parameters) object.parameters = read_reference(parameters, object);
  keep_opaque(parameters, object);
}

void read_gateway(const Field& root, Gateway& gateway) {
  const Field spec = root["spec"];
  gateway.class_name = spec["gatewayClassName"].text();
  read_listeners(spec, gateway);
  for (const Field& address : spec["addresses"].elements()) {
    gateway.addresses.push_back({address["type"].text(), address["value"].string()});
    if (!address["type"]) gateway.addresses.back().type.value = "IPAddress";
  }
  if (const Field parameters = spec["infrastructure"]["parametersRef"])
    gateway.parameters = read_reference(parameters, gateway);
  gateway.listener_sets =
      read_admission(spec["allowedListeners"]["namespaces"], Admission::From::kNone);
  gateway.is_default = spec["defaultScope"].view() == "All";
  read_gateway_tls(spec["tls"], gateway);
  keep_opaque(spec["addresses"], gateway);
  keep_opaque(spec["infrastructure"], gateway);
}

void read_listener_set(const Field& root, ListenerSet& set) {
  set.parent = read_reference(root["spec"]["parentRef"], set, kGroup, Gateway::kKind);
  read_listeners(root["spec"], set);
}

}  // namespace minke::gateway
