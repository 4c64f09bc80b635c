#include <set>

#include "compiler/lint/routing/rivals.h"
#include "compiler/lint/rule.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

void check_unproven_route(const Routing& routing, Report& report) {
  // assumed-gateway says once that the implementation and the listeners are not known.
  if (routing.options.parent != nullptr && routing.options.parent->span.line == 0) return;
  // By the origin and field of each obstacle: its route, and the others that it leaves unproven.
  using Key = std::pair<uint32_t, std::string_view>;
  std::map<Key, std::pair<const Route*, std::set<Key>>> obstacles;
  for_each_path(routing, [&](const Contest& contest) {
    if (contest.reach.state != prove::Reach::State::kUnproven) return;
    const Route& blamed = contest.set.routes[contest.reach.obstacle];
    if (blamed.implicit && blamed.procedure) return;  // Its controller's own rules speak of it.
    const Route& obstacle = blamed.place.line != 0 ? blamed : contest.route();
    auto& [route, unproven] = obstacles[{obstacle.origin, obstacle.field}];
    route = &obstacle;
    unproven.emplace(contest.route().origin, contest.route().field);
  });
  for (const auto& [key, found] : obstacles) {
    const auto& [route, unproven] = found;
    const size_t others = unproven.size() - unproven.count(key);
    const std::string& unknown = route->unknown;
    Problem& problem =
        report.add(routing.object_of(*route), routes::written_at(*route),
                   fmt::format("it is unproven whether requests reach this path{}",
                               others > 0 ? ", and " + plural(others, "later path") : ""));
    problem.notes = {unknown.empty() ? "the regex is past the state budget" : unknown};
    for (const Key& other : unproven)
      problem.involved.push_back(routing.origin(other.first).object);
  }
}

}  // namespace

extern const Rule kUnprovenRoute{
    .name = "unproven-route",
    .group = Group::kRouting,
    .severity = Severity::kNote,
    .runs_in = RunsIn::kLintOnly,
    .summary = "a regex keeps lint from proving which paths can be reached",
    .help =
        R"(A regex such as `/.*a.{30}` needs more states than the automaton may have, so the gateway runs
it apart, more slowly. Under the profile `ingress-nginx`, a regex may also be PCRE that RE2
cannot read.

For this path, and for those whose requests it may take, lint claims neither that they can be
reached nor that they cannot. Other paths and other hosts are still proven.)",
    .check_routing = check_unproven_route,
};

}  // namespace minke::lint
