// ingress-nginx's annotations, as the provider kubernetesIngressNGINX reads them.
#pragma once

#include "compiler/controllers/traefik/providers/ingress_paths.h"

namespace minke::traefik {

struct NginxIngress {
  const routes::Declaration* declaration = nullptr;
  uint32_t origin = 0;

  const manifest::Object& object() const { return *declaration->object; }

  // Null if it is absent.
  const manifest::Entry* find(std::string_view name) const;
  std::string text(std::string_view name) const;
  std::optional<bool> flag(std::string_view name) const;
  std::optional<int64_t> number(std::string_view name) const;
  Written place_of(std::string_view name) const;  // It must be there.

  // Why the provider leaves the whole Ingress out, if it does.
  std::optional<Removal> removal(const Options& options) const;

  Server server_for(const routes::BackendRef& ref) const;

  // In the order of the provider's middlewares. app-root comes after those that are `early`.
  std::vector<Step> early_steps() const;
  std::optional<Step> app_root() const;
  Result<> add_later_steps(Router& router) const;
};

// To the same request at another host.
Step redirect_to_host(const std::string& host);

}  // namespace minke::traefik
