#include "compiler/apis/gateway/references.h"

#include <algorithm>

#include "compiler/apis/gateway/topology.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/secrets.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

using lint::quote;
using manifest::ConfigMap;
using manifest::Secret;
using manifest::Service;

routes::Written name_of(const Reference& reference, const std::string& field) {
  return routes::written_as(reference.name, field + ".name");
}

std::string kind_of(const Reference& reference) {
  return reference.group.empty() ? reference.kind : reference.kind + "." + reference.group;
}

std::string absence_of(const Reference& reference) {
  return fmt::format("there is no {} {} in the namespace {}", reference.kind,
                     quote(reference.name.value), reference.name_space);
}

const manifest::ServicePort* port_of(const Service& service, const Reference& backend) {
  const auto found = std::ranges::find_if(service.ports, [&](const manifest::ServicePort& port) {
    return port.port == backend.port.value && port.protocol == "TCP";
  });
  return found != service.ports.end() ? &*found : nullptr;
}

// Of a policy's target number `i`. It then applies to nothing.
std::optional<Fault> check_section(const Service* service, const Reference& target, size_t i) {
  const std::string& name = target.section.value;
  if (service == nullptr || name.empty() ||
      std::ranges::any_of(service->ports, [&](const auto& port) { return port.name == name; }))
    return std::nullopt;
  return Fault{
      "TargetNotFound",
      fmt::format("{} has no port named {}, so this target encrypts nothing", lint::title(*service),
                  quote(name)),
      routes::written_as(target.section, fmt::format("spec.targetRefs[{}].sectionName", i)),
      "name one of its ports, or leave out sectionName for all of them", service};
}

bool grants(const ReferenceGrant& grant, const Resource& from, const Reference& to) {
  const auto names_referrer = [&](const Reference& entry) {
    return entry.is(kGroup, from.kind) && entry.name_space == from.name_space;
  };
  const auto names_target = [&](const Reference& entry) {
    return entry.is(to.group, to.kind) &&
           (entry.name.value.empty() || entry.name.value == to.name.value);
  };
  return !grant.invalid && std::ranges::any_of(grant.from, names_referrer) &&
         std::ranges::any_of(grant.to, names_target);
}

// cert-manager issues the certificates of a Gateway or a ListenerSet that names an issuer.
bool names_issuer(const Resource& object) {
  return object.annotation("cert-manager.io/issuer") != nullptr ||
         object.annotation("cert-manager.io/cluster-issuer") != nullptr;
}

}  // namespace

bool is_vendors_kind(const Reference& reference, const Implementation& implementation) {
  constexpr auto kDomains =
      enum_names("k8s.io", "envoyproxy.io", "traefik.io", "istio.io", "cilium.io", "nginx.org",
                 "konghq.com", "kgateway.dev", "agentgateway.dev", "solo.io", "gke.io", "k8s.aws",
                 "projectcontour.io", "apache.org", "azure.io", "haproxy.org");
  return !implementation.is_own() && reference.group != kGroup &&
         std::ranges::any_of(kDomains, [&](auto end) { return reference.group.ends_with(end); });
}

bool is_older(const manifest::Object& one, const manifest::Object& other) {
  if (one.created != other.created)
    return other.created.empty() || (!one.created.empty() && one.created < other.created);
  if (one.name_space != other.name_space) return one.name_space + "/" < other.name_space + "/";
  return std::tie(one.name.value, one.kind) < std::tie(other.name.value, other.kind);
}

std::vector<std::string> reference_ids(std::span<const Reference> references) {
  std::vector<std::string> ids;
  for (const Reference& one : references) ids.push_back(one.kind + "/" + one.short_name());
  std::ranges::sort(ids);
  return ids;
}

References::References(const routes::Catalog& catalog) : catalog_(catalog) {
  for (const auto* grant : catalog.all<ReferenceGrant>()) {
    grants_.emplace(grant->name_space, grant);
    described_.insert(grant->name_space);
  }
  for (const auto* service : catalog.all<Service>()) described_.insert(service->name_space);
  std::vector<const BackendTlsPolicy*> policies;
  std::ranges::copy(catalog.all<BackendTlsPolicy>(), std::back_inserter(policies));
  std::ranges::sort(policies, [](auto* one, auto* other) { return is_older(*one, *other); });
  for (const BackendTlsPolicy* policy : policies) add_policy(*policy);
}

void References::add_policy(const BackendTlsPolicy& policy) {
  PolicyState state{&policy};
  for (size_t i = 0; i < policy.authorities.size(); ++i) {
    auto fault = check_authority(policy, policy.authorities[i],
                                 fmt::format("spec.validation.caCertificateRefs[{}]", i));
    if (fault && fault->reason.ends_with("Kind")) fault->reason = "InvalidKind";
    if (fault) state.unresolved.push_back(std::move(*fault));
  }
  if (!state.unresolved.empty() && state.unresolved.size() == policy.authorities.size())
    (state.refusal = state.unresolved[0])->reason = "NoValidCACertificate";
  for (size_t i = 0; i < policy.targets.size() && !policy.invalid; ++i) {
    const Reference& target = policy.targets[i];
    if (!target.is("", Service::kKind)) continue;
    if (auto fault =
            check_section(catalog_.service(policy.name_space, target.name.value), target, i))
      state.unresolved.push_back(std::move(*fault));
    const auto [entry, is_new] = policy_numbers_.try_emplace(
        {policy.name_space, target.name.value, target.section.value}, policies_.size());
    if (is_new || entry->second == policies_.size()) continue;
    const BackendTlsPolicy& winner = *policies_[entry->second].policy;
    state.refusal = {"Conflicted", lint::cite(winner) + " has the same target, and comes first",
                     name_of(target, fmt::format("spec.targetRefs[{}]", i)),
                     "remove one of the two policies", &winner};
  }
  policies_.push_back(std::move(state));
}

const PolicyState* References::policy_for(const Reference& backend) const {
  if (policies_.empty() || !backend.is("", Service::kKind)) return nullptr;
  const Service* service = catalog_.service(backend.name_space, backend.name.value);
  const manifest::ServicePort* port = service != nullptr ? port_of(*service, backend) : nullptr;
  for (const std::string_view section :
       {port != nullptr ? std::string_view(port->name) : "", std::string_view()}) {
    const auto found = policy_numbers_.find({backend.name_space, backend.name.value, section});
    if (found != policy_numbers_.end()) return &policies_[found->second];
  }
  return nullptr;
}

bool References::is_promised(std::string_view kind, const Reference& reference) const {
  return std::ranges::any_of(catalog_.objects().promises, [&](const manifest::Promise& promise) {
    return promise.kind == kind && (promise.name.empty() || promise.name == reference.name.value) &&
           (promise.name_space.empty() || promise.name_space == reference.name_space);
  });
}

std::optional<Fault> References::check_grant(const Resource& from, const Reference& to,
                                             const std::string& field) const {
  if (to.name_space == from.name_space) return std::nullopt;
  const auto [first, last] = grants_.equal_range(to.name_space);
  if (std::any_of(first, last, [&](const auto& entry) { return grants(*entry.second, from, to); }))
    return std::nullopt;
  return Fault{
      kRefNotPermitted,
      fmt::format("no ReferenceGrant lets {}s of the namespace {} use the {} {}", from.kind,
                  from.name_space, to.kind, to.short_name()),
      name_of(to, field),
      fmt::format("add a ReferenceGrant to the namespace {}, with from: [{{group: {}, kind: {}, "
                  "namespace: {}}}] and to: [{{group: \"{}\", kind: {}, name: {}}}]",
                  to.name_space, kGroup, from.kind, from.name_space, to.group, to.kind,
                  to.name.value),
      first != last ? first->second : nullptr};
}

std::optional<Fault> References::check_backend(const AnyRoute& route, const Reference& backend,
                                               const std::string& field,
                                               const Implementation& implementation,
                                               bool trusts_absent) const {
  const bool is_service = backend.is("", Service::kKind);
  if (!is_service && !is_vendors_kind(backend, implementation)) {
    return Fault{"InvalidKind", fmt::format("a {} cannot be a backend", kind_of(backend)),
                 name_of(backend, field), "name a Service, and leave out group and kind"};
  }
  if (!trusts_absent || described_.contains(backend.name_space)) {
    if (auto fault = check_grant(route, backend, field)) return fault;
  }
  if (!is_service) return std::nullopt;
  if (const Service* service = catalog_.service(backend.name_space, backend.name.value)) {
    const manifest::ServicePort* port = port_of(*service, backend);
    if (port != nullptr && implementation.is_own() && !is_stream(route) &&
        routes::asks_for_tls(port->app_protocol.value) && policy_for(backend) == nullptr) {
      return Fault{"UnsupportedProtocol",
                   fmt::format("the port {} of {} has the appProtocol {}, and no BackendTLSPolicy",
                               port->port, lint::title(*service), port->app_protocol.value),
                   name_of(backend, field), "add a BackendTLSPolicy for the Service", service};
    }
    if (!service->external_name.empty() || port != nullptr) return std::nullopt;
    return Fault{kBackendNotFound,
                 fmt::format("{} has no TCP port {}", lint::title(*service), backend.port.value)};
  }
  if (!catalog_.is_whole() &&
      (catalog_.all<Service>().empty() || is_promised(Service::kKind, backend))) {
    return std::nullopt;
  }
  return Fault{
      .reason = kBackendNotFound, .message = absence_of(backend), .is_sure = catalog_.is_whole()};
}

// The rules of lint that every API shares report a Secret that is absent or unusable. So those
// faults have no place.
std::optional<Fault> References::check_certificate(const Resource& from, const Reference& secret,
                                                   const std::string& field) const {
  constexpr std::string_view kInvalid = "InvalidCertificateRef";
  if (!secret.is("", Secret::kKind)) {
    return Fault{kInvalid, fmt::format("a {} cannot be a certificate", kind_of(secret)),
                 name_of(secret, field), "name a Secret, and leave out group and kind"};
  }
  if (auto fault = check_grant(from, secret, field)) return fault;
  if (const Secret* found = catalog_.secret(secret.name_space, secret.name.value)) {
    if (routes::is_servable(found)) return std::nullopt;
    return Fault{.reason = kInvalid,
                 .message = lint::title(*found) + " holds no usable certificate and key",
                 .is_sure = found->stored};
  }
  const bool is_listed = catalog_.objects().secrets_listed;
  const bool may_come = is_promised(Secret::kKind, secret) || names_issuer(from);
  if ((!is_listed && catalog_.all<Secret>().empty()) || (may_come && !from.stored))
    return std::nullopt;
  return Fault{.reason = kInvalid, .message = absence_of(secret), .is_sure = catalog_.is_whole()};
}

std::optional<Fault> References::check_authority(const Resource& from, const Reference& authority,
                                                 const std::string& field) const {
  constexpr std::string_view kInvalid = "InvalidCACertificateRef";
  constexpr const char* kFix = "name a ConfigMap that has the CA's certificate in PEM, as ca.crt";
  const bool is_map = authority.is("", ConfigMap::kKind);
  if (!is_map && !authority.is("", Secret::kKind) && authority.kind != "ClusterTrustBundle") {
    return Fault{"InvalidCACertificateKind", fmt::format("a {} cannot be a CA", kind_of(authority)),
                 name_of(authority, field), kFix};
  }
  if (auto fault = check_grant(from, authority, field)) return fault;
  // In a repository a Secret is often absent or encrypted, so only a cluster's is judged.
  if (authority.is("", Secret::kKind) && catalog_.objects().from_cluster &&
      catalog_.objects().secrets_listed) {
    const Secret* secret = catalog_.secret(authority.name_space, authority.name.value);
    if (secret == nullptr || routes::certificates_in(secret->authority.value_or("")).empty()) {
      return Fault{
          kInvalid,
          fmt::format("there is no Secret {} with a certificate in ca.crt", authority.short_name()),
          name_of(authority, field), kFix};
    }
  }
  if (!is_map) return std::nullopt;
  if (const auto* map = catalog_.find<ConfigMap>(authority.name_space, authority.name.value)) {
    const manifest::Entry* pem = map->find("ca.crt");
    if (pem != nullptr && pem->value.value.contains("-----BEGIN CERTIFICATE-----"))
      return std::nullopt;
    return Fault{kInvalid, lint::title(*map) + " has no certificate in ca.crt",
                 name_of(authority, field), kFix, map};
  }
  const auto is_neighbour = [&](const auto* map) {
    return map->name_space == authority.name_space && !map->stored;
  };
  // A dump has only the ConfigMaps that its own objects name, and says nothing of any other.
  const bool was_asked_for = catalog_.objects().from_cluster || from.stored;
  if (!was_asked_for && std::ranges::none_of(catalog_.all<ConfigMap>(), is_neighbour))
    return std::nullopt;
  return Fault{kInvalid, absence_of(authority), name_of(authority, field), kFix};
}

}  // namespace minke::gateway
