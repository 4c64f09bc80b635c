#include "compiler/lint/tls/secrets.h"

#include <set>

#include "compiler/routes/secrets.h"

namespace minke::lint {

std::vector<const SecretUse*> first_uses(const Routing& routing) {
  std::vector<const SecretUse*> uses;
  std::set<const manifest::Secret*> seen;
  for (const SecretUse& use : routing.secrets()) {
    if (use.secret != nullptr && !use.holder().invalid && seen.insert(use.secret).second)
      uses.push_back(&use);
  }
  return uses;
}

std::string_view lacking_keys(const manifest::Secret& secret) {
  const bool has_key = secret.key || secret.annotation(routes::kKeyRemovedKey) != nullptr;
  if (secret.certificate) return has_key ? "" : "tls.key";
  if (secret.key) return "tls.crt";
  return secret.type == "kubernetes.io/tls" && !secret.uid.empty() ? "" : "tls.crt or tls.key";
}

Problem& report_secret(const SecretUse& use, std::string_view fault, Report& report) {
  Problem& problem =
      report.add(use.holder(), *use.name, fmt::format("{} {}", title(*use.secret), fault));
  problem.involved = {use.secret};
  problem.notes = {"see " + cite(*use.secret)};
  return problem;
}

}  // namespace minke::lint
