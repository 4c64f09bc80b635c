#include <set>

#include "compiler/controllers/traefik/rules/each_router.h"
#include "compiler/lint/routing/rivals.h"

namespace minke::traefik {
namespace {

void check_beaten_path(const lint::Routing& routing, lint::Report& report) {
  if (!is_traefik(routing)) return;
  std::set<std::pair<uint32_t, std::string_view>> reported;
  lint::for_each_path(routing, [&](const lint::Contest& contest) {
    const Route& route = contest.route();
    if (!lint::is_beaten_exact_path(contest) || !reported.emplace(route.origin, route.field).second)
      return;
    const Route& rival = contest.set.routes[contest.reach.rivals[0].route];
    lint::Problem& problem = report.add(
        routing.object_of(route), routes::written_at(route),
        fmt::format("no request for {} reaches this exact path, since {} has the higher priority",
                    contest.set.host.empty() ? "any host" : contest.set.host,
                    lint::quote(rival.path)));
    lint::name_rivals(contest, contest.reach.rivals, "its requests", problem);
    problem.notes.push_back(fmt::format("{} beats {}", rival.location, route.location));
    problem.fix =
        routing.object_of(route).kind == IngressRoute::kKind ? "give this route a higher priority"
        : routing.controller.usual_class == kVendor
            ? "move it to an Ingress with a higher traefik.ingress.kubernetes.io/router.priority"
            : "write pathType: Prefix, which makes a longer rule";
  });
}

}  // namespace

extern const lint::Rule kBeatenPath{
    .name = "traefik-beaten-path",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "under Traefik, a wider path takes an Exact path's requests",
    .help =
        R"(Traefik does not put Exact paths first. The longest rule wins, and `PathPrefix("/")` is longer
than `Path("/api")`. So Prefix `/` takes every request of Exact `/api`, and a wildcard or hostless
rule beats a named host if it is longer.

Give the Exact path an Ingress of its own, with a higher
`traefik.ingress.kubernetes.io/router.priority`, or make it a Prefix.)",
    .check_routing = check_beaten_path,
};

}  // namespace minke::traefik
