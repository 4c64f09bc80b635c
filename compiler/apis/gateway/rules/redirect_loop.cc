#include <algorithm>
#include <set>

#include "compiler/lint/routing/rivals.h"
#include "compiler/lint/rule.h"
#include "runtime/base/text.h"
#include "runtime/model/explain.h"

namespace minke::lint {
namespace {

// The first URLs on the way, if the route keeps being met. Browsers give up after 20 redirects.
std::vector<std::string> find_loop(const Explainer& explainer, const Route& route,
                                   Request request) {
  constexpr size_t kMostHops = 20, kMostShown = 4;
  std::vector<std::string> urls = {request.url()};
  const std::string first_host = request.authority;
  size_t meetings = 0;
  while (urls.size() <= kMostHops) {
    const Outcome outcome = explainer.decide(request);
    auto next = request_for(outcome.location, request.method);
    if (outcome.location.empty() || !next) return {};
    meetings += outcome.route->origin == route.origin && outcome.route->field == route.field;
    next->headers = request.headers;
    request = std::move(*next);
    // A host that only a hostless set takes is most likely served somewhere else.
    const Reception reception = explainer.receive(request);
    const auto& sets = reception.choice.sets;
    if (request.authority != first_host && (sets.empty() || sets[0]->kind == HostKind::kAny))
      return {};
    urls.push_back(request.url());
  }
  if (meetings < 2) return {};
  const auto again = std::find(urls.begin() + 1, urls.begin() + kMostShown - 1, urls[0]);
  urls.erase(again + 1, urls.end());
  return urls;
}

void check_redirect_loop(const Routing& routing, Report& report) {
  if (!routing.controller.semantics->has_listeners) return;
  const Table& table = routing.table();
  const auto is_redirect = [](const Action& one) { return std::holds_alternative<Redirect>(one); };
  if (std::ranges::none_of(table.actions, is_redirect)) return;
  const Explainer explainer(table);
  std::set<std::pair<uint32_t, std::string_view>> reported;
  for_each_path(routing, [&](const Contest& contest) {
    const Route& route = contest.route();
    if (contest.reach.state != prove::Reach::State::kReachable ||
        !is_redirect(table.actions[route.action]))
      return;
    const std::vector<std::string> urls = find_loop(explainer, route, contest.reach.example);
    if (urls.empty() || !reported.emplace(route.origin, route.field).second) return;
    Problem& problem = report.add(routing.object_of(route), routes::written_at(route),
                                  "this rule's redirect leads back to it");
    problem.notes = {join(urls, " -> ")};
    set_example(contest.reach.example, problem);
    problem.fix = urls[0] == urls[1] && contest.reach.example.https
                      ? "attach the route only to the plain listener, with sectionName"
                      : "redirect to a URL that another rule serves";
  });
}

}  // namespace

extern const Rule kRedirectLoop{
    .name = "redirect-loop",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "a redirect leads back to itself",
    .help =
        R"(Following the redirect, on this Gateway, gives a URL that was already asked for, or never ends.

The usual cause is a redirect to https on a route that also attaches to the https listener. Name
the plain listener in its `parentRefs`, with `sectionName`. If a balancer in front ends TLS, every
request arrives as http, and a redirect to https loops too; minke cannot see that.)",
    .check_routing = check_redirect_loop,
};

}  // namespace minke::lint
