#include <algorithm>
#include <set>

#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

bool asks_for_certificate(const manifest::Object& object) {
  return std::ranges::any_of(object.annotations, [](const manifest::Entry& annotation) {
    const std::string_view key = annotation.key.value;
    if (key == "kubernetes.io/tls-acme") return annotation.value.value == "true";
    return (key.starts_with("cert-manager.io/") || key.starts_with("certmanager.k8s.io/")) &&
           key.contains("issuer");
  });
}

void check_missing_secret(const Gateway& gateway, Report& report) {
  const auto& secrets = gateway.input.catalog.objects().secrets;
  if (secrets.empty()) return;
  std::set<std::pair<std::string_view, std::string_view>> promised;
  for (const SecretUse& use : gateway.secrets()) {
    if (asks_for_certificate(use.holder()))
      promised.emplace(use.holder().name_space, use.name->value);
  }
  for (const SecretUse& use : gateway.secrets()) {
    const std::string& name_space = use.holder().name_space;
    if (use.secret != nullptr || promised.contains({name_space, use.name->value})) continue;
    report
        .add(use.holder(), *use.name,
             fmt::format("there is no Secret {} in the namespace {}", quote(use.name->value),
                         name_space))
        .notes = gateway.input.hints(secrets, name_space, use.name->value);
  }
}

}  // namespace

extern const Rule kMissingSecret{
    .name = "missing-secret",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .reach = Reach::kServing,
    .summary = "a TLS entry names a Secret that is not there",
    .help = R"(The Secret must be in the object's own namespace. Until it is, clients do not get the
certificate.

Input that holds no Secret at all is taken as partial, and gets no such finding. Nor does an
object whose annotations ask cert-manager to make the Secret. minke does not read Certificates,
SealedSecrets or ExternalSecrets: if one of them makes it, suppress the finding or use `--onto`.)",
    .check_gateway = check_missing_secret,
};

}  // namespace minke::lint
