#include <set>

#include "compiler/controllers/traefik/rules/each_router.h"
#include "compiler/lint/reference/deployment.h"

namespace minke::traefik {
namespace {

bool awaits_service(const lint::Routing& routing, const Router& router) {
  return router.removal->reason.ends_with("is not there") &&
         routing.input.deployment().may_bring("Service", router.removal->at.value, *router.object);
}

void check_removed_router(const lint::Routing& routing, lint::Report& report) {
  with_routers(routing, [&](const std::vector<Router>& routers, const Options& options) {
    std::set<std::pair<const manifest::Object*, std::string>> reported;
    for (const Router& router : routers) {
      const Removal removal =
          router.removal.value_or(Removal{why_unheard(router, options), router.at});
      // Traefik's own entry points, such as that of its dashboard, need no setting.
      if (removal.reason.empty() ||
          (router.removal ? awaits_service(routing, router) : removal.reason.starts_with("none")))
        continue;
      const manifest::Object& holder = removal.holder != nullptr ? *removal.holder : *router.object;
      if (!reported.emplace(&holder, removal.at.path + removal.reason).second) continue;
      lint::Problem& problem =
          report.add(holder, removal.at, "Traefik makes no router here: " + removal.reason);
      problem.involved = {router.object};
      problem.notes = {"its requests go to the next router that matches, or get 404"};
    }
  });
}

}  // namespace

extern const lint::Rule kRemovedRouter{
    .name = "traefik-removed-router",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "Traefik drops a router, so its requests fall through to another",
    .help =
        R"(Where other controllers answer 503, Traefik logs an error and removes the router. Its requests
then go to a wider one, without the middlewares that guarded them. The causes are a missing
Service, port, endpoint or Middleware, a rule or regex that it cannot read, an unknown `router.*`
annotation, and a reference that its settings forbid.

A Middleware counts as missing only if the input has a Service or a Middleware of its namespace.
If Traefik runs with `allowCrossNamespace`, `allowEmptyServices` or `allowExternalNameServices`,
say so under `traefik:` in `.minke.yaml`.)",
    .check_routing = check_removed_router,
};

}  // namespace minke::traefik
