#include "compiler/controllers/traefik/diff_settings.h"

#include "compiler/controllers/traefik/layout.h"

namespace minke::traefik {

void add_settings(std::span<const routes::Declaration* const> declarations,
                  const routes::Catalog& catalog, const routes::TableOptions& options,
                  routes::TableSettings& settings) {
  const Sources sources = sources_for(declarations, catalog, options);
  for (Router& router : make_routers(sources)) {
    if (router.settings.empty()) continue;
    if (router.removal || !why_unheard(router, sources.options).empty()) {
      // Under other settings, the real Traefik may have this router.
      for (const auto& [name, setting] : router.settings) {
        if (setting.cause == routes::cause::kAccess)
          settings.by_origin[router.origin][name + " on a router that is left out"] = setting;
      }
      continue;
    }
    // TLS options hold for the connection, and so for every router of the host.
    if (const auto tls = router.settings.find("tls.options"); tls != router.settings.end()) {
      for (const routes::HostRule& host : declarations[router.origin]->hosts)
        settings.by_host[host.name.value].insert(*tls);
    }
    // The provider for ingress-nginx has only annotations of the whole Ingress.
    const bool is_whole =
        sources.reads_nginx_annotations && router.object->kind != IngressRoute::kKind;
    (is_whole ? settings.by_origin[router.origin]
              : settings.by_path[{router.origin, router.at.path}])
        .merge(router.settings);
  }
}

}  // namespace minke::traefik
