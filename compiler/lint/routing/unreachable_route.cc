#include "compiler/lint/routing/odd_paths.h"
#include "compiler/lint/routing/rivals.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

using WrittenPath = std::pair<uint32_t, std::string_view>;  // An origin and a field.

void report_dead(const Contest& contest, const prove::Reach& reach, bool lives_elsewhere,
                 Report& report) {
  const Route& route = contest.route();
  // unmatchable-path says why.
  if (reach.rivals.empty() &&
      (!never_normal(route.pattern).empty() || !beyond_the_path(route.path, route.pattern).empty()))
    return;
  Problem& problem =
      report.add(contest.routing.object_of(route), written(route),
                 fmt::format("no request {}can reach this path",
                             lives_elsewhere ? "for " + contest.set.host + " " : ""));
  if (reach.rivals.empty()) {
    problem.notes = {
        "it matches no path that a request has once escapes, repeated slashes and dot segments are "
        "resolved"};
  } else {
    name_rivals(contest, reach.rivals, reach.rivals.size() == 1 ? "them all" : "some", problem);
  }
}

// A KongRoute's path is in the set of each of its hosts.
bool lives_on_another_host(const Routing& routing, const Route& route, size_t dead_sets) {
  const routes::Declaration& declaration = routing.origin(route.origin);
  return declaration.ordering == routes::Ordering::kRegexesFirst &&
         dead_sets < declaration.hosts.size();
}

void check_unreachable_route(const Routing& routing, Report& report) {
  std::map<WrittenPath, std::vector<Contest>> dead;
  for_each_path(routing, [&](const Contest& contest) {
    if (contest.reach.written_path_is_dead)
      dead[{contest.route().origin, contest.route().field}].push_back(contest);
  });
  for (const auto& [path, contests] : dead) {
    const Contest& first = contests[0];
    report_dead(first, first.reach, lives_on_another_host(routing, first.route(), contests.size()),
                report);
  }
}

}  // namespace

extern const Rule kUnreachableRoute{
    .name = "unreachable-route",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "no request can reach a path",
    .help =
        R"(Earlier routes take every request that this path matches, one of them alone or several
together. This is proven on the automaton that the gateway runs, across files, kinds and
regexes.

Under the profile `minke` the first match wins, in the order of priorities and then of names, so
`/api` hides a later `/api/billing`. Give the narrower path's object a lower
`minke.org/priority`, write it first, or use `--profile kubernetes`, where the longest path wins.)",
    .check_routing = check_unreachable_route,
};

}  // namespace minke::lint
