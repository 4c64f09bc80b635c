#include "compiler/lint/reference/deployment.h"

#include <algorithm>

namespace minke::lint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kServingCertKey = "service.beta.openshift.io/serving-cert-secret-name";

bool holds_kustomization(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "kustomization.yaml", ignored) ||
         fs::exists(folder / "kustomization.yml", ignored) ||
         fs::exists(folder / "Kustomization", ignored);
}

bool asks_for_certificate(const manifest::Object& object) {
  return std::ranges::any_of(object.annotations, [](const manifest::Entry& annotation) {
    const std::string_view key = annotation.key.value;
    if (key == "kubernetes.io/tls-acme") return annotation.value.value == "true";
    return (key.starts_with("cert-manager.io/") || key.starts_with("certmanager.k8s.io/")) &&
           key.contains("issuer");
  });
}

}  // namespace

Deployment::Deployment(const Input& input)
    : expects_tools_(input.purpose == Purpose::kLint && !input.catalog.objects().is_rendered) {
  const manifest::Manifests& objects = input.catalog.objects();
  find_promises(input);
  const auto add = [this](const manifest::Object& target) {
    targets_[{target.kind, target.name.value}] |= awaits_namespace(target);
  };
  for (const auto& service : objects.store.all<manifest::Service>()) add(*service);
  for (const auto& secret : objects.store.all<manifest::Secret>()) add(*secret);
}

bool Deployment::keeps_apart(const manifest::Object& a, const manifest::Object& b) const {
  const std::string first = kustomization_of(a);
  const std::string second = kustomization_of(b);
  return !first.empty() && !second.empty() && first != second;
}

bool Deployment::may_bring(std::string_view kind, std::string_view name,
                           const manifest::Object& user) const {
  for (const std::string_view promised : {name, std::string_view()}) {
    if (promises_.contains({kind, user.name_space, promised}) ||
        promises_.contains({kind, "", promised}))
      return true;
  }
  const auto found = targets_.find({kind, name});
  return found != targets_.end() && (found->second || awaits_namespace(user));
}

void Deployment::find_promises(const Input& input) {
  const manifest::Manifests& objects = input.catalog.objects();
  for (const auto& [kind, name_space, name] : objects.promises)
    promises_.emplace(kind, name_space, name);
  for (const routes::Declaration& declaration : input.declarations) {
    const manifest::Object& object = *declaration.object;
    if (!object.type->is_standard || !asks_for_certificate(object)) continue;
    for (const routes::TlsRule& tls : declaration.tls) {
      if (!tls.secret.value.empty())
        promises_.emplace("Secret", tls.name_space.empty() ? object.name_space : tls.name_space,
                          tls.secret.value);
    }
  }
  for (const auto& service : objects.store.all<manifest::Service>()) {
    if (const manifest::Entry* asked = service->annotation(kServingCertKey))
      promises_.emplace("Secret", service->name_space, asked->value.value);
  }
}

// The nearest folder above it that has a kustomization, or nothing.
std::string Deployment::kustomization_of(const manifest::Object& object) const {
  if (!expects_tools_ || object.source->name() == "<stdin>") return "";
  for (fs::path at = fs::path(object.source->name()); at.has_relative_path();) {
    at = at.parent_path();
    const auto [entry, is_new] = has_kustomization_.try_emplace(at);
    if (is_new) entry->second = holds_kustomization(at);
    if (entry->second) return (at / ".").lexically_normal();
  }
  return "";
}

// A chart's objects often name no namespace, and get the release's. A base's get the overlay's.
bool Deployment::awaits_namespace(const manifest::Object& object) const {
  return expects_tools_ && object.name_space == "default" &&
         (!object.helm_template.empty() || !kustomization_of(object).empty());
}

}  // namespace minke::lint
