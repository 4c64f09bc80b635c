#include "compiler/controllers/nginx/implied.h"

#include <algorithm>
#include <array>
#include <set>

#include "compiler/controllers/nginx/settings.h"
#include "compiler/routes/go_values.h"

namespace minke::nginx {
namespace {

using routes::Implied;

struct GlobalGuard {
  std::string_view key;
  std::string_view own_annotation;  // With it, an Ingress has a guard of its own instead.
};

constexpr auto kGlobalGuards = std::to_array<GlobalGuard>({
    {"whitelist-source-range", "whitelist-source-range"},
    {"denylist-source-range", "denylist-source-range"},
    {"global-auth-url", "enable-global-auth"},
    {"block-cidrs"},
    {"block-user-agents"},
    {"block-referers"},
    {"enable-modsecurity", "enable-modsecurity"},
});

void add_guards(const routes::Declaration& declaration, const GlobalSettings& global,
                std::vector<Implied>& duties) {
  for (const auto& [key, own] : kGlobalGuards) {
    const std::vector<std::string> values = global.list(key);
    const bool is_open = key.starts_with("white") && std::ranges::count(values, "0.0.0.0/0") > 0;
    if (values.empty() || is_open || routes::parse_go_bool(values[0]) == false) continue;
    if (declaration.object->annotation(fmt::format("{}{}", kKeyPrefix, own)) != nullptr) continue;
    duties.push_back(
        {.duty = Implied::Duty::kRestrictAccess,
         .declaration = &declaration,
         .key = fmt::format("{}{}", kKeyPrefix, key),
         .cause = fmt::format("ingress-nginx's ConfigMap {}/{} has {}", global.source->name_space,
                              global.source->name.value, key)});
  }
}

}  // namespace

std::vector<Implied> implied_duties(std::span<const routes::Declaration* const> declarations,
                                    const routes::Catalog& catalog,
                                    const routes::TableOptions& options) {
  const GlobalSettings global = read_global_settings(declarations, catalog, options);
  std::set<std::string> secured;
  for (const routes::Declaration* declaration : declarations) {
    if (declaration->tls.empty()) continue;
    for (const routes::HostRule& host : declaration->hosts) {
      if (host.kind != HostKind::kAny) secured.insert(host.name.value);
    }
  }
  std::vector<Implied> duties;
  for (const routes::Declaration* declaration : declarations) {
    if (declaration->object->kind != "Ingress") continue;
    add_guards(*declaration, global, duties);
    const Settings settings = read_settings(*declaration->object, global);
    if (settings.canary) continue;
    for (const routes::HostRule& host : declaration->hosts) {
      const std::string& name = host.name.value;
      const bool has_certificate =
          secured.contains(name) || secured.contains(routes::wildcard_for(name));
      if (!settings.force_ssl_redirect && !(settings.ssl_redirect && has_certificate)) continue;
      duties.push_back({.duty = Implied::Duty::kRedirectToHttps,
                        .declaration = declaration,
                        .host = &host,
                        .key = fmt::format("{}ssl-redirect", kKeyPrefix),
                        .cause = has_certificate
                                     ? "ingress-nginx does so for every host that has a certificate"
                                     : "ingress-nginx's ConfigMap has force-ssl-redirect"});
    }
  }
  return duties;
}

}  // namespace minke::nginx
