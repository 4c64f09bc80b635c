#include <set>

#include "compiler/controllers/traefik/rules/each_router.h"

namespace minke::traefik {
namespace {

void check_tie(const lint::Routing& routing, lint::Report& report) {
  with_routers(routing, [&](const std::vector<Router>& routers, const Options& options) {
    std::set<std::pair<const manifest::Object*, std::string_view>> reported;
    for (const HostSlots& set : lay_out(routers, options)) {
      for (const Tie& tie : set.ties) {
        if (!tie.second) continue;
        const Slot &one = set.slots[tie.first], &other = set.slots[*tie.second];
        const Router &first = *one.router, &second = *other.router;
        // traefik-name-collision says why only one of them is there.
        if (first.namesake == second.object ||
            !reported.emplace(second.object, second.at.path).second)
          continue;
        const bool is_sure = one.bounds.loose.empty() && other.bounds.loose.empty();
        lint::Problem& problem =
            report.add(*second.object, second.at,
                       fmt::format("this {} with another router at priority {}, and Traefik picks "
                                   "either at each reload",
                                   is_sure ? "ties" : "may tie", first.priority));
        problem.involved = {first.object};
        problem.notes = {
            fmt::format("{} has {}", lint::cite(*first.object, first.at.span), first.rule_text),
            "this one is " + second.rule_text};
        problem.fix = second.object->kind == IngressRoute::kKind ? "give one of them a priority"
                      : routing.controller.usual_class == kVendor
                          ? "remove one, or set traefik.ingress.kubernetes.io/router.priority"
                          : "remove one, or change its path";
        if (tie.bounds.pattern.kind <= MatchKind::kStringPrefix && tie.bounds.conditions.empty() &&
            is_sure && set.listener == 0)
          problem.example = lint::example_url(set.host, tie.bounds.pattern.text);
      }
    }
  });
}

}  // namespace

extern const lint::Rule kTie{
    .name = "traefik-tie",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "two of Traefik's routers match a request with the same priority",
    .help =
        R"(A router's priority is the length of its rule, unless it is set. Traefik orders equal ones at
random each time that it reloads, so the requests that both match move between their backends.
`explain` gives those requests no outcome.

Remove one of the two, or give one a priority. Two routers that do the same get no finding.)",
    .check_routing = check_tie,
};

}  // namespace minke::traefik
