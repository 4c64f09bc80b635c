#include "compiler/lint/routing/rivals.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/match/acme.h"

namespace minke::lint {
namespace {

using Rivals = std::span<const prove::Rival>;

// The weightiest of the criteria that decide anywhere between the two routes.
Criterion deciding_criterion(const Contest& contest, uint32_t rival) {
  const auto* found =
      std::ranges::find_if(contest.last_decided, [&](uint32_t route) { return route > rival; });
  return static_cast<Criterion>(found - contest.last_decided.begin());
}

std::string_view why_first(const Contest& contest, uint32_t rival) {
  switch (deciding_criterion(contest, rival)) {
    case Criterion::kTier:
      return is_acme_challenge(contest.set.routes[rival].pattern)
                 ? "comes first as an ACME challenge"
                 : "comes before every default backend";
    case Criterion::kPriority:
      return "comes first by priority";
    case Criterion::kKindOfObject:
    case Criterion::kKindName:
      return "comes first by kind";
    case Criterion::kKindOfPath:
    case Criterion::kExactFirst:
      return "comes first by its type of path";
    case Criterion::kLength:
      return "comes first by the length of its path";
    case Criterion::kName:
      return "comes first by name";
    case Criterion::kNamespace:
      return "comes first by namespace";
    case Criterion::kLocationOrder:
      return "comes first in nginx's order";
    default:
      return "comes first as written";
  }
}

std::string describe_rival(const Contest& contest, uint32_t number, std::string_view share) {
  const Route& rival = contest.set.routes[number];
  const std::string path = rival.path.empty()       ? "empty path"
                           : rival.path.size() > 80 ? quote(rival.path)
                                                    : rival.path;
  if (rival.implicit || rival.place.line == 0) {
    return fmt::format("ingress-nginx adds the location {}, which comes first and takes {}",
                       contest.gateway.table().effects[rival.effects].location, share);
  }
  const std::string who = cite(contest.gateway.object_of(rival), written(rival).span);
  if (contest.gateway.controller == Controller::kOther) {
    return fmt::format("{} has {} too, and only one of them gets the requests", who, path);
  }
  return fmt::format("{} {}, and its {} takes {}", who, why_first(contest, number), path, share);
}

bool has_same_backend(const Contest& contest, const prove::Rival& rival) {
  return contest.route().backend &&
         contest.set.routes[rival.route].backend == contest.route().backend;
}

// Whether the longest path first, with no priorities, would put the route before all of its rivals.
bool length_would_settle(const Contest& contest, Rivals rivals) {
  const Gateway& gateway = contest.gateway;
  const Route& route = contest.route();
  if (gateway.table().profile != Profile::kMinke ||
      gateway.origin(route.origin).ordering == routes::Ordering::kKong)
    return false;
  return std::ranges::all_of(rivals, [&](const prove::Rival& rival) {
    const Route& other = contest.set.routes[rival.route];
    return gateway.origin(other.origin).priority == gateway.origin(route.origin).priority &&
           std::max(other.pattern.text.size(),
                    other.pattern.kind == MatchKind::kRegex ? other.path.size() : 0) <
               route.pattern.text.size();
  });
}

std::string reordering(const Contest& contest, Rivals rivals) {
  const Gateway& gateway = contest.gateway;
  const Route& route = contest.route();
  const Route& first = contest.set.routes[rivals[0].route];
  if (first.origin == route.origin) {
    const bool as_written = gateway.table().profile == Profile::kMinke &&
                            gateway.origin(route.origin).ordering != routes::Ordering::kKong;
    return as_written ? fmt::format("move this path above line {}", first.place.line)
                      : "narrow the other path, or remove this one";
  }
  const std::optional<int64_t> to_beat = gateway.origin(first.origin).priority;
  return fmt::format("set minke.org/priority: \"{}\" on {}",
                     to_beat ? std::max(*to_beat, INT64_MIN + 1) - 1 : 1,
                     gateway.table().origins[route.origin].short_name());
}

std::string rivalry_fix(const Contest& contest, Rivals rivals) {
  if (contest.set.routes[rivals[0].route].implicit && contest.route().path == "/")
    return "write pathType: Prefix, to replace that location";
  const bool has_twin = std::ranges::any_of(rivals, [&](const prove::Rival& rival) {
    const Route& other = contest.set.routes[rival.route];
    return other.pattern == contest.route().pattern && other.methods == contest.route().methods;
  });
  if (has_twin) return "remove one of the two paths";
  if (contest.gateway.controller != Controller::kMinke)
    return "narrow the other path, or remove this one";
  return reordering(contest, rivals) +
         (length_would_settle(contest, rivals) ? ", or use --profile kubernetes" : "");
}

}  // namespace

void for_each_path(const Gateway& gateway, const std::function<void(const Contest&)>& visit) {
  const std::vector<Set>& sets = gateway.table().sets;
  const prove::Reachability& reach = gateway.reachability();
  for (size_t s = 0; s < sets.size(); ++s) {
    Contest::ByCriterion last_decided{};
    for (uint32_t r = 0; r < sets[s].routes.size(); ++r) {
      const Route& route = sets[s].routes[r];
      last_decided[std::to_underlying(route.after)] = r;
      const bool is_default = route.field == "spec.defaultBackend" || route.field == "spec.backend";
      if (!route.implicit && !is_default) visit({gateway, sets[s], r, reach[s][r], last_decided});
    }
  }
}

void name_rivals(const Contest& contest, Rivals rivals, std::string_view share, Problem& problem) {
  constexpr size_t kMostNamed = 5;
  for (const prove::Rival& rival : rivals) {
    const Route& route = contest.set.routes[rival.route];
    if (route.place.line != 0) problem.involved.push_back(&contest.gateway.object_of(route));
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
  const std::string& caveat =
      contest.gateway.table().effects[contest.set.routes[rivals[0].route].effects].caveat;
  if (!caveat.empty()) problem.notes.push_back("undated objects decide this: " + caveat);
  problem.example = rivals[0].example.url();
  problem.method = rivals[0].example.method;
  problem.fix = rivalry_fix(contest, rivals);
}

}  // namespace minke::lint
