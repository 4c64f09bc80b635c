#include <set>

#include "compiler/controllers/traefik/rules/each_router.h"

namespace minke::traefik {
namespace {

void check_name_collision(const lint::Routing& routing, lint::Report& report) {
  with_routers(routing, [&](const std::vector<Router>& routers, const Options& /*options*/) {
    std::set<std::pair<const manifest::Object*, std::string_view>> reported;
    for (const Router& router : routers) {
      if (router.namesake == nullptr || !reported.emplace(router.object, router.at.path).second)
        continue;
      lint::Problem& problem = report.add(*router.object, router.at, router.doubt);
      problem.involved = {router.namesake};
      problem.fix = router.namesake == router.object ? "write one Ingress for each host"
                    : router.is_default              ? "keep one default backend"
                                                     : "rename one of the two";
    }
  });
}

}  // namespace

extern const lint::Rule kNameCollision{
    .name = "traefik-name-collision",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "two routers or services get one name in Traefik, and one is lost",
    .help =
        R"(Traefik names a router by its namespace, Ingress, host and path, with a dash for each run of
punctuation, and a service likewise. So `a-b/c` and `a/b-c` can get one name, and then either
replaces the other at each reload. All default backends share one name too.

Rename one of the objects.)",
    .check_routing = check_name_collision,
};

}  // namespace minke::traefik
