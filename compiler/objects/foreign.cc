#include "compiler/objects/foreign.h"

#include <algorithm>
#include <array>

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
    {"gateway.networking.x-k8s.io", "", "*"},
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

bool has_word(std::string_view words, std::string_view word) {
  return std::ranges::count(split(words, ' '), word) > 0;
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

std::vector<Unread::Target> guarded_by(const Node& object, std::string_view kind,
                                       std::string_view name_space) {
  constexpr std::string_view kHarmless =
      "BackendLBPolicy ClientSettingsPolicy DNSPolicy HealthCheckPolicy ObservabilityPolicy "
      "ProxySettingsPolicy TLSPolicy Telemetry UpstreamSettingsPolicy XBackendTrafficPolicy";
  const Node* spec = object.find("spec");
  if (spec == nullptr || has_word(kHarmless, kind)) return {};
  std::vector<Unread::Target> targets;
  const auto add = [&](const Node& target) {
    const std::string_view other = target.string_at("namespace");
    targets.push_back({std::string(target.string_at("kind")),
                       std::string(other.empty() ? name_space : other),
                       std::string(target.string_at("name"))});
  };
  if (const Node* one = spec->find("targetRef")) add(*one);
  for (const std::string_view key : {"targetRefs", "targetSelectors"}) {
    if (const Node* list = spec->find(key)) std::ranges::for_each(list->children, add);
  }
  return targets;
}

bool is_mesh_route(const Node& object) {
  const Node* spec = object.find("spec");
  const Node* parents = spec != nullptr ? spec->find("parentRefs") : nullptr;
  return parents != nullptr && std::ranges::any_of(parents->children, [](const Node& parent) {
           return parent.string_at("kind").starts_with("Service");
         });
}

}  // namespace minke::manifest
