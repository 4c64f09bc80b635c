#include "compiler/controllers/gateway/authorities.h"

#include "compiler/routes/secrets.h"

namespace minke::gateway {
namespace {

// Empty if the input lacks it.
std::string_view pem_of(const routes::Catalog& catalog, const Reference& authority) {
  const std::string& name = authority.name.value;
  if (authority.is("", manifest::ConfigMap::kKind)) {
    const auto* map = catalog.find<manifest::ConfigMap>(authority.name_space, name);
    const manifest::Entry* pem = map != nullptr ? map->find("ca.crt") : nullptr;
    if (pem != nullptr) return pem->value.value;
  } else if (authority.is("", manifest::Secret::kKind)) {
    const manifest::Secret* secret = catalog.secret(authority.name_space, name);
    if (secret != nullptr && secret->authority) return *secret->authority;
  }
  return {};
}

}  // namespace

std::vector<std::string> trust_in(routes::Lowering& lowering, const Resource& from,
                                  std::span<const Reference> references) {
  const References& checks = topology_of(lowering.catalog).references;
  std::vector<Reference> usable;
  for (const Reference& authority : references) {
    const auto fault = checks.check_authority(from, authority, "");
    if (fault && fault->is_sure) continue;
    usable.push_back(authority);
    const std::string id = reference_ids({&authority, 1})[0];
    if (lowering.table.authorities.contains(id)) continue;
    std::string pem = routes::certificates_in(pem_of(lowering.catalog, authority));
    if (!pem.empty()) lowering.table.authorities[id] = std::move(pem);
  }
  if (usable.empty() && !references.empty()) return {"no valid CA"};
  return reference_ids(usable);
}

}  // namespace minke::gateway
