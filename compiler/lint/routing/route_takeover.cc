#include <set>

#include "compiler/lint/routing/rivals.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_route_takeover(const Routing& routing, Report& report) {
  std::set<std::pair<uint32_t, std::string_view>> reported;
  for_each_path(routing, [&](const Contest& contest) {
    const Route& route = contest.route();
    std::vector<prove::Rival> rivals = contest.reach.takeovers;
    std::erase_if(rivals, [&](const prove::Rival& rival) {
      return contest.set.routes[rival.route].implicit;
    });
    if (rivals.empty() || !reported.emplace(route.origin, route.field).second) return;
    const manifest::Object& taker = routing.object_of(contest.set.routes[rivals[0].route]);
    Problem& problem = report.add(
        routing.object_of(route), routes::written_at(route),
        fmt::format("the namespace {} takes a part of this path's requests", taker.name_space));
    name_rivals(contest, rivals, "some", problem);
    problem.fix = fmt::format("narrow the path of {}{}", title(taker),
                              routing.controller.is_own() ? ", or " + problem.fix : "");
  });
}

}  // namespace

extern const Rule kRouteTakeover{
    .name = "route-takeover",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "another namespace takes a part of a path's requests",
    .help =
        R"(An object of another namespace comes first, and wins some of the requests that this path
matches, although its own path is not the more specific. The usual cause is a wide regex, such
as `/.*/admin`, which reaches into other teams' paths.

A path that only carves its own part out of a wider one, as `/api` does out of `/`, is no
finding. Narrow the other path, or give this object a lower `minke.org/priority`.)",
    .check_routing = check_route_takeover,
};

}  // namespace minke::lint
