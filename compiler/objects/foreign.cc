#include "compiler/objects/foreign.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "compiler/objects/words.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

struct ForeignGroup {
  std::string_view group;
  std::string_view routing_kinds;
  std::string_view policy_kinds;  // A * stands for all its other kinds.
  Unread::Role role = Unread::Role::kRoutes;
};

constexpr auto kDeployer = Unread::Role::kDeployer;
constexpr std::string_view kTraefikRoutes = "IngressRoute IngressRouteTCP IngressRouteUDP";

constexpr auto kForeignGroups = std::to_array<ForeignGroup>({
    {"gateway.networking.k8s.io", "UDPRoute", "*"},
    {"gateway.networking.x-k8s.io", "XListenerSet", "*"},
    {"gateway.envoyproxy.io", "", "*"},
    {"gateway.kgateway.dev", "", "*"},
    {"gateway.nginx.org", "", "*"},
    {"policy.linkerd.io", "HTTPRoute", "*"},
    {"cilium.io", "", "CiliumEnvoyConfig CiliumClusterwideEnvoyConfig"},
    {"flagger.app", "", "Canary"},
    {"core.haproxy.org", "", "*"},
    {"ingress.v1.haproxy.org", "", "*"},
    {"ingress.v3.haproxy.org", "", "*"},
    {"traefik.io", kTraefikRoutes, "*"},
    {"traefik.containo.us", kTraefikRoutes, "*"},
    {"projectcontour.io", "HTTPProxy", "TLSCertificateDelegation ExtensionService"},
    {"networking.istio.io", "VirtualService", "Gateway DestinationRule EnvoyFilter ServiceEntry"},
    {"security.istio.io", "", "AuthorizationPolicy RequestAuthentication"},
    {"route.openshift.io", "Route", ""},
    {"k8s.nginx.org", "VirtualServer VirtualServerRoute TransportServer", "*"},
    {"getambassador.io", "Mapping TCPMapping", "*"},
    {"configuration.konghq.com", "TCPIngress UDPIngress", "*"},
    {"apisix.apache.org", "ApisixRoute", "*"},
    {"gateway.solo.io", "VirtualService RouteTable", "*"},
    {"template.openshift.io", "Template", ""},
    {"zalando.org", "RouteGroup", ""},
    {"serving.knative.dev", "Route DomainMapping", ""},
    {"voyager.appscode.com", "Ingress", ""},
    {"gateway.kyma-project.io", "APIRule", ""},
    {"cis.f5.com", "VirtualServer TransportServer IngressLink", "*"},
    {"appmesh.k8s.aws", "GatewayRoute VirtualRouter", "*"},
    {"tyk.tyk.io", "ApiDefinition TykOasApiDefinition", "SecurityPolicy"},
    {"networking.cfargotunnel.com", "TunnelBinding", ""},
    {"ngrok.k8s.ngrok.com", "CloudEndpoint AgentEndpoint", "*"},
    {"http.keda.sh", "", "HTTPScaledObject"},
    {"split.smi-spec.io", "", "TrafficSplit"},
    {"extensions.istio.io", "", "*"},
    {"gateway.k8s.aws", "", "*"},
    {"helm.crossplane.io", "Release", ""},
    {"networking.internal.knative.dev", "Ingress", ""},
    {"networking.gke.io", "MultiClusterIngress",
     "FrontendConfig ManagedCertificate GCPBackendPolicy GCPGatewayPolicy HealthCheckPolicy"},
    {"cloud.google.com", "", "BackendConfig"},
    {"elbv2.k8s.aws", "", "IngressClassParams TargetGroupBinding"},
    {"helm.cattle.io", "HelmChart", "HelmChartConfig"},
    {"helm.fluxcd.io", "HelmRelease", ""},
    {"fluxcd.controlplane.io", "ResourceSet", ""},
    {"helm.toolkit.fluxcd.io", "HelmRelease", "", kDeployer},
    {"kustomize.toolkit.fluxcd.io", "Kustomization", "", kDeployer},
    {"argoproj.io", "Application ApplicationSet", "", kDeployer},
});

// A map, or the maps of a list, under `key`.
std::span<const Node> maps_at(const Node* parent, std::string_view key) {
  const Node* found = parent != nullptr ? parent->find(key) : nullptr;
  if (found == nullptr) return {};
  return found->is(NodeType::kMap) ? std::span(found, 1) : found->children;
}

CustomObject::Target read_target(const Node& node, const std::string& own_namespace) {
  const std::string_view name_space = node.string_at("namespace");
  CustomObject::Target target{
      .kind = std::string(node.string_at("kind")),
      .name_space = name_space.empty() ? own_namespace : std::string(name_space),
      .name = std::string(node.string_at("name")),
      .section = std::string(node.string_at("sectionName"))};
  for (const Node& labels : maps_at(&node, "matchLabels")) {
    for (const Node& label : labels.children) target.labels.emplace(label.key, label.text);
  }
  for (const Node& test : maps_at(&node, "matchExpressions"))
    target.tested_labels.emplace_back(test.string_at("key"));
  return target;
}

std::string certificate_terms(const Node& spec) {
  std::set<std::string> names = {std::string(spec.string_at("commonName"))};
  for (const char* key : {"dnsNames", "ipAddresses"}) {
    for (const Node& name : maps_at(&spec, key)) names.emplace(name.text);
  }
  names.erase("");
  const Node* issuer = spec.find("issuerRef");
  return fmt::format("{} from {}", join(std::vector(names.begin(), names.end()), ", "),
                     issuer != nullptr ? issuer->string_at("name") : "");
}

}  // namespace

std::optional<Unread::Role> foreign_role(TypeName type) {
  const std::string_view group = type.api_version.substr(0, type.api_version.find('/'));
  const auto* const found = std::ranges::find(kForeignGroups, group, &ForeignGroup::group);
  if (found == kForeignGroups.end() || type.kind.empty()) return std::nullopt;
  if (has_word(found->routing_kinds, type.kind)) return found->role;
  if (found->policy_kinds == "*" || has_word(found->policy_kinds, type.kind))
    return Unread::Role::kPolicy;
  return std::nullopt;
}

std::vector<Unread::Target> guarded_by(const CustomObject& policy) {
  constexpr std::string_view kHarmless =
      "BackendLBPolicy ClientSettingsPolicy DNSPolicy HealthCheckPolicy ObservabilityPolicy "
      "ProxySettingsPolicy TLSPolicy Telemetry UpstreamSettingsPolicy XBackendTrafficPolicy";
  if (has_word(kHarmless, policy.kind)) return {};
  std::vector<Unread::Target> targets;
  targets.reserve(policy.targets.size());
  for (const CustomObject::Target& target : policy.targets)
    targets.push_back({target.kind, target.name_space, target.name});
  return targets;
}

std::string_view class_guarded_by(const Node& object, TypeName type) {
  constexpr std::string_view kWatchers =
      "correlation-id datadog file-log http-log loggly opentelemetry prometheus statsd syslog "
      "tcp-log udp-log zipkin";
  const Node* metadata = object.find("metadata");
  if (metadata == nullptr) return "";
  if (type.api_version.starts_with("traefik.") && type.kind == "TLSOption") {
    const bool checks_clients = !maps_at(object.find("spec"), "clientAuth").empty();
    return checks_clients && metadata->string_at("name") == "default" ? "traefik" : "";
  }
  const Node *labels = metadata->find("labels"), *annotations = metadata->find("annotations");
  if (type.kind != "KongClusterPlugin" || labels == nullptr ||
      labels->string_at("global") != "true" || has_word(kWatchers, object.string_at("plugin"))) {
    return "";
  }
  const std::string_view name =
      annotations != nullptr ? annotations->string_at("kubernetes.io/ingress.class") : "";
  return name.empty() ? "kong" : name;
}

std::optional<Unread::Role> role_by_attachment(const Node& object, const CustomObject& custom) {
  if (!maps_at(object.find("spec"), "parentRefs").empty()) return Unread::Role::kRoutes;
  const bool is_policy = std::ranges::any_of(custom.targets, [&](const auto& target) {
    return target.kind.ends_with("Route") ||
           has_word("Gateway GatewayClass ListenerSet Ingress", target.kind) ||
           (target.kind == "Service" && custom.kind.ends_with("Policy"));
  });
  return is_policy ? std::optional(Unread::Role::kPolicy) : std::nullopt;
}

bool is_custom_group(std::string_view api_version) {
  const std::string_view group = api_version.substr(0, api_version.find('/'));
  return group.contains('.') && (!group.ends_with(".k8s.io") || group.contains(".networking."));
}

void read_attachments(const Node& object, CustomObject& custom) {
  const Node* spec = object.find("spec");
  for (const char* key : {"targetRef", "targetRefs", "targetSelectors"}) {
    for (const Node& node : maps_at(spec, key))
      custom.targets.push_back(read_target(node, custom.name_space));
  }
  if (custom.kind != "Certificate" || spec == nullptr || spec->string_at("secretName").empty())
    return;
  custom.targets.push_back(
      {"Secret", custom.name_space, std::string(spec->string_at("secretName"))});
  custom.certificate = certificate_terms(*spec);
}

std::string_view foreign_parent_of(const Node& route) {
  for (const Node& parent : maps_at(route.find("spec"), "parentRefs")) {
    const std::string_view kind = parent.string_at("kind"), group = parent.string_at("group");
    if (kind.starts_with("Service")) return "a mesh serves it";
    if ((!kind.empty() && !has_word("Gateway ListenerSet", kind)) ||
        (!group.empty() && group != "gateway.networking.k8s.io"))
      return "minke does not read its parent's kind";
  }
  return "";
}

}  // namespace minke::manifest
