#include <algorithm>

#include "compiler/lint/reference/deployment.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

// Istio looks in its gateway's namespace, and Contour in the one that an annotation names.
bool looks_elsewhere(const Routing& routing, const SecretUse& use) {
  return !routing.is_ours(*use.declaration) &&
         (use.declaration->class_name == "istio" ||
          use.holder().annotation("projectcontour.io/tls-cert-namespace") != nullptr);
}

void check_missing_secret(const Routing& routing, Report& report) {
  const auto secrets = routing.input.catalog.all<manifest::Secret>();
  if (secrets.empty() && !routing.input.catalog.objects().secrets_listed) return;
  for (const SecretUse& use : routing.secrets()) {
    const std::string& name_space = use.name_space;
    const std::string& name = use.name->value;
    if (use.secret != nullptr || looks_elsewhere(routing, use)) continue;
    // In a cluster, whoever was to issue it has not done so.
    const bool is_live = use.holder().stored && routing.input.catalog.is_whole();
    if (!is_live && routing.input.deployment().may_bring("Secret", name, use.holder())) continue;
    report
        .add(use.holder(), *use.name,
             fmt::format("there is no Secret {} in the namespace {}", quote(name), name_space))
        .notes = routing.input.hints(manifest::Secret::kKind, name_space, name);
  }
}

}  // namespace

extern const Rule kMissingSecret{
    .name = "missing-secret",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a TLS entry names a Secret that is not there",
    .help = R"(The Secret must be in the object's own namespace. Until it is, clients do not get the
certificate.

In a cluster, a Secret with neither `tls.crt` nor `tls.key` counts as missing, and so does
one that cert-manager has yet to issue.

Files that hold no Secret at all are taken as partial, and get no such finding. Nor does a Secret
that something in the input will make: an Ingress's cert-manager annotation, a Certificate,
SealedSecret, ExternalSecret, ClusterExternalSecret, VaultStaticSecret, VaultPKISecret or
OnePasswordItem, or a kustomization's `secretGenerator`.)",
    .check_routing = check_missing_secret,
};

}  // namespace minke::lint
