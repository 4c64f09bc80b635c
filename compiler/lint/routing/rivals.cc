#include "compiler/lint/routing/rivals.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/model/acme.h"

namespace minke::lint {
namespace {

using Rivals = std::span<const prove::Rival>;

// The weightiest of the steps that decide anywhere between the two routes.
std::string_view why_first(const Contest& contest, uint32_t rival) {
  const auto* found =
      std::ranges::find_if(contest.last_decided, [&](uint32_t route) { return route > rival; });
  const size_t step = found - contest.last_decided.begin();
  const bool is_own = contest.routing.controller.is_own();
  if (is_own && step == 0 && is_acme_challenge(contest.set.routes[rival].pattern))
    return "comes first as an ACME challenge";
  return contest.routing.table().semantics->order()[step].label;
}

std::string describe_rival(const Contest& contest, uint32_t number, std::string_view share) {
  const Route& rival = contest.set.routes[number];
  const std::string path = rival.path.empty()       ? "empty path"
                           : rival.path.size() > 80 ? quote(rival.path)
                                                    : rival.path;
  if ((rival.implicit && contest.routing.controller.semantics->has_locations) ||
      rival.place.line == 0) {
    return fmt::format("{} adds the location {}, which comes first and takes {}",
                       contest.routing.controller.name(), rival.location, share);
  }
  const std::string who = cite(contest.routing.object_of(rival), routes::written_at(rival).span);
  if (contest.routing.controller.model == routes::Controller::Model::kSpecOnly) {
    return fmt::format("{} has {} too, and only one of them gets the requests", who, path);
  }
  return fmt::format("{} {}, and its {} takes {}", who, why_first(contest, number), path, share);
}

bool has_same_backend(const Contest& contest, const prove::Rival& rival) {
  const Table& table = contest.routing.table();
  const Backend* own = table.backend_of(contest.route());
  return own != nullptr && table.backend_of(contest.set.routes[rival.route]) == own;
}

bool is_in_written_order(const Routing& routing) {
  return routing.controller.is_own() && !routing.controller.longest_path_first;
}

// Whether the longest path first, with no priorities, would put the route before all of its rivals.
bool length_would_settle(const Contest& contest, Rivals rivals) {
  const Routing& routing = contest.routing;
  const Route& route = contest.route();
  if (!is_in_written_order(routing) ||
      routing.origin(route.origin).ordering == routes::Ordering::kRegexesFirst)
    return false;
  return std::ranges::all_of(rivals, [&](const prove::Rival& rival) {
    const Route& other = contest.set.routes[rival.route];
    return routing.origin(other.origin).priority == routing.origin(route.origin).priority &&
           std::max(other.pattern.text.size(),
                    other.pattern.kind == MatchKind::kRegex ? other.path.size() : 0) <
               route.pattern.text.size();
  });
}

std::string reordering(const Contest& contest, Rivals rivals) {
  const Routing& routing = contest.routing;
  const Route& route = contest.route();
  const Route& first = contest.set.routes[rivals[0].route];
  if (first.origin == route.origin) {
    const bool as_written = is_in_written_order(routing) && routing.origin(route.origin).ordering !=
                                                                routes::Ordering::kRegexesFirst;
    return as_written ? fmt::format("move this path above line {}", first.place.line)
                      : "narrow the other path, or remove this one";
  }
  const std::optional<int64_t> to_beat = routing.origin(first.origin).priority;
  return fmt::format("set minke.org/priority: \"{}\" on {}",
                     to_beat ? std::max(*to_beat, INT64_MIN + 1) - 1 : 1,
                     routing.table().origins[route.origin].short_name());
}

std::string rivalry_fix(const Contest& contest, Rivals rivals) {
  if (contest.routing.controller.semantics->has_locations &&
      contest.set.routes[rivals[0].route].implicit && contest.route().path == "/")
    return "write pathType: Prefix, to replace that location";
  const bool has_twin = std::ranges::any_of(rivals, [&](const prove::Rival& rival) {
    const Route& other = contest.set.routes[rival.route];
    return other.pattern == contest.route().pattern &&
           other.conditions == contest.route().conditions;
  });
  if (has_twin) return "remove one of the two paths";
  if (!contest.routing.controller.is_own()) return "narrow the other path, or remove this one";
  return reordering(contest, rivals) +
         (length_would_settle(contest, rivals) ? ", or use --profile kubernetes" : "");
}

}  // namespace

void for_each_path(const Routing& routing, const std::function<void(const Contest&)>& visit) {
  const std::vector<Set>& sets = routing.table().sets;
  const prove::Reachability& reach = routing.reachability();
  for (size_t s = 0; s < sets.size(); ++s) {
    Contest::ByStep last_decided{};
    for (uint32_t r = 0; r < sets[s].routes.size(); ++r) {
      const Route& route = sets[s].routes[r];
      last_decided[route.after] = r;
      const bool is_default = route.field == "spec.defaultBackend" || route.field == "spec.backend";
      if (!route.implicit && !is_default) visit({routing, sets[s], r, reach[s][r], last_decided});
    }
  }
}

bool is_beaten_exact_path(const Contest& contest) {
  const prove::Reach& reach = contest.reach;
  return reach.written_path_is_dead && contest.route().pattern.kind == MatchKind::kExact &&
         !reach.rivals.empty() &&
         contest.set.routes[reach.rivals[0].route].pattern != contest.route().pattern;
}

void set_example(const Request& request, Problem& problem) {
  problem.example = request.url();
  problem.method = request.method;
  for (const auto& [name, value] : request.headers)
    problem.example_headers.emplace_back(name, value);
}

void name_rivals(const Contest& contest, Rivals rivals, std::string_view share, Problem& problem) {
  constexpr size_t kMostNamed = 5;
  for (const prove::Rival& rival : rivals) {
    const Route& route = contest.set.routes[rival.route];
    if (route.place.line != 0) problem.involved.push_back(&contest.routing.object_of(route));
    if (problem.notes.size() < kMostNamed)
      problem.notes.push_back(describe_rival(contest, rival.route, share));
  }
  if (rivals.size() > kMostNamed)
    problem.notes.push_back(
        fmt::format("so do {}", plural(rivals.size() - kMostNamed, "more route")));
  if (std::ranges::all_of(
          rivals, [&](const prove::Rival& rival) { return has_same_backend(contest, rival); })) {
    problem.notes.emplace_back("the backend is the same either way");
  }
  const std::string& caveat = contest.set.routes[rivals[0].route].caveat;
  if (!caveat.empty()) problem.notes.push_back("undated objects decide this: " + caveat);
  set_example(rivals[0].example, problem);
  problem.fix = rivalry_fix(contest, rivals);
}

}  // namespace minke::lint
