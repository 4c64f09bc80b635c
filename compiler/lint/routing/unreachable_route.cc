#include <algorithm>
#include <set>

#include "compiler/lint/routing/odd_paths.h"
#include "compiler/lint/routing/rivals.h"
#include "compiler/lint/rule.h"
#include "runtime/model/host.h"

namespace minke::lint {
namespace {

using WrittenPath = std::pair<uint32_t, std::string_view>;  // An origin and a field.

void report_dead(const Contest& contest, const prove::Reach& reach, bool lives_elsewhere,
                 Report& report) {
  const Route& route = contest.route();
  // unmatchable-path says why.
  const bool has_listeners = contest.routing.controller.semantics->has_listeners;
  if (reach.rivals.empty() && !has_listeners &&
      (!never_normal(route.pattern).empty() || !beyond_the_path(route.path, route.pattern).empty()))
    return;
  Problem& problem = report.add(contest.routing.object_of(route), routes::written_at(route),
                                fmt::format("no request {}can reach this {}",
                                            lives_elsewhere ? "for " + contest.set.host + " " : "",
                                            has_listeners ? "match" : "path"));
  if (reach.hidden_by != nullptr) {
    problem.notes = {
        fmt::format("the listener {} has a more exact hostname, and takes all its requests",
                    reach.hidden_by->name)};
    problem.fix = fmt::format("attach the route to the listener {}", reach.hidden_by->name);
  } else if (reach.rivals.empty()) {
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

// A route is often hidden on one listener by design, as behind a redirect to https. So a match
// counts as dead only for a host that it serves on no listener.
void check_across_listeners(const Routing& routing,
                            const std::map<WrittenPath, std::vector<Contest>>& dead,
                            Report& report) {
  std::map<WrittenPath, std::vector<std::string_view>> live_hosts;
  for_each_path(routing, [&](const Contest& contest) {
    const WrittenPath path(contest.route().origin, contest.route().field);
    if (contest.reach.state != prove::Reach::State::kDead && dead.contains(path))
      live_hosts[path].push_back(contest.set.host);
  });
  for (const auto& [path, contests] : dead) {
    const std::vector<std::string_view>& live = live_hosts[path];
    const auto lost = std::ranges::find_if(contests, [&](const Contest& contest) {
      return std::ranges::none_of(live, [&](std::string_view host) {
        return is_within(host, contest.set.host) || is_within(contest.set.host, host);
      });
    });
    if (lost != contests.end()) report_dead(*lost, lost->reach, !live.empty(), report);
  }
}

void check_unreachable_route(const Routing& routing, Report& report) {
  std::map<WrittenPath, std::vector<Contest>> dead;
  std::set<WrittenPath> alive;
  for_each_path(routing, [&](const Contest& contest) {
    const WrittenPath path(contest.route().origin, contest.route().field);
    if (routing.controller.reports_dead_exact_paths && is_beaten_exact_path(contest)) return;
    if (contest.reach.written_path_is_dead) dead[path].push_back(contest);
    if (contest.reach.state != prove::Reach::State::kDead) alive.insert(path);
  });
  if (routing.controller.semantics->has_listeners && !dead.empty())
    return check_across_listeners(routing, dead, report);
  for (const auto& [path, contests] : dead) {
    const Contest& first = contests[0];
    report_dead(first, first.reach,
                (alive.contains(path) && !first.set.host.empty()) ||
                    lives_on_another_host(routing, first.route(), contests.size()),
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
`minke.org/priority`, write it first, or use `--profile kubernetes`, where the longest path wins.

Under Gateway API the proof also covers methods, headers and query parameters. A match is reported
if, for one of its hosts, it is dead on every listener.)",
    .check_routing = check_unreachable_route,
};

}  // namespace minke::lint
