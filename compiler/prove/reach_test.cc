#include <catch2/catch.hpp>

#include <set>

#include "compiler/prove/classes.h"
#include "compiler/prove/reach.h"
#include "compiler/prove/witness.h"
#include "runtime/model/explain.h"
#include "runtime/model/request_path.h"
#include "tests/unit/floating.h"
#include "tests/unit/rounds.h"
#include "tests/unit/small_tables.h"

namespace minke::prove {
namespace {

using enum MatchKind;
using enum Reach::State;

std::vector<Reach> reach_of(std::vector<Route> routes) {
  return find_reachability(table_of(std::move(routes)))[0];
}

std::vector<uint32_t> numbers(const std::vector<Rival>& rivals) {
  std::vector<uint32_t> result(rivals.size());
  std::ranges::transform(rivals, result.begin(), &Rival::route);
  return result;
}

void check_examples(const Explainer& explainer, const Set& set, uint32_t number,
                    const Reach& reach) {
  const Route& route = set.routes[number];
  REQUIRE(reach.state != kUnproven);
  if (reach.state == kReachable) REQUIRE(explainer.decide(reach.example).route == &route);
  for (const auto& [rival, example] : reach.state == kDead ? reach.rivals : reach.takeovers) {
    const Explanation explanation = explainer.explain(example);
    REQUIRE(explanation.outcome.route == &set.routes[rival]);
    REQUIRE(explanation.candidates[number].verdict == Verdict::kTooLate);
  }
}

// Whether some short path is matched by one pattern and not by the other.
bool has_more(const Explainer& explainer, const Pattern& one, const Pattern& other) {
  static const std::vector<std::string> kPaths = short_paths(6);
  return std::ranges::any_of(kPaths, [&](const std::string& path) {
    return explainer.matches(one, path) && !explainer.matches(other, path) &&
           is_normal(Space::kPaths, path);
  });
}

// Pairs of a route that matches some request, and the route that wins it.
std::set<std::pair<uint32_t, uint32_t>> contests(const Explainer& explainer,
                                                 const std::string& host,
                                                 automaton::Sampler& sampler) {
  std::set<std::pair<uint32_t, uint32_t>> found;
  const Set* set = explainer.chain(host).front();
  for (const std::string& path : short_paths(4)) {
    for (int n = 0; n < 6; ++n) {
      const Explanation explanation = explainer.explain(small_request(sampler, host, path));
      for (const Candidate& candidate : explanation.candidates) {
        if (candidate.set != set ||
            (candidate.verdict != Verdict::kWins && candidate.verdict != Verdict::kTooLate))
          continue;
        found.emplace(candidate.number, explanation.outcome.route - set->routes.data());
      }
    }
  }
  return found;
}

TEST_CASE("brute force agrees with reachability, and every example shows its claim") {
  automaton::Sampler sampler(6);
  size_t dead = 0, takeovers = 0;
  for (int round = 0; round < rounds(120); ++round) {
    CAPTURE(round);
    const Table table = small_table(sampler);
    const Explainer explainer(table);
    const Reachability all = find_reachability(table);
    for (size_t s = 0; s < table.sets.size(); ++s) {
      const auto& routes = table.sets[s].routes;
      for (uint32_t r = 0; r < routes.size(); ++r)
        check_examples(explainer, table.sets[s], r, all[s][r]);
      for (const auto& [route, winner] :
           contests(explainer, HostClasses({&table}).example_for(table.sets[s]), sampler)) {
        const Reach& reach = all[s][route];
        if (reach.state == kDead) {
          REQUIRE(std::ranges::count(numbers(reach.rivals), winner) == 1);
          ++dead;
        } else if (routes[route].origin != routes[winner].origin &&
                   has_more(explainer, routes[winner].pattern, routes[route].pattern)) {
          REQUIRE(std::ranges::count(numbers(reach.takeovers), winner) == 1);
          ++takeovers;
        }
      }
    }
  }
  CHECK(dead > rounds(50));
  CHECK(takeovers > rounds(20));
}

TEST_CASE("the normal paths are those that normalisation leaves as they are") {
  automaton::Sampler sampler(7);
  for (int round = 0; round < rounds(20'000); ++round) {
    std::string path = "/";
    for (size_t n = sampler.below(6); n > 0; --n) {
      path += sampler.pick<std::string>(
          {"/", ".", "..", "a", "%2F", "%25", "%2f", "%", "2", ";", "\\", "?", "#", " ", "\xff"});
    }
    const std::string target = spell(Space::kPaths, path);
    RequestPath parsed;
    const bool is_kept = parsed.assign(target) == PathFault::kNone && parsed.normal() == path;
    if (is_normal(Space::kPaths, path) != is_kept) FAIL(path);
  }
  SUCCEED();
}

TEST_CASE("several routes together can hide one") {
  const auto reach =
      reach_of({route_to(0, kExact, "/a"), route_to(0, kRegex, "/a/"), route_to(1, kPrefix, "/a")});
  CHECK(reach[2].written_path_is_dead);
  CHECK(numbers(reach[2].rivals) == std::vector<uint32_t>{0, 1});
}

TEST_CASE("a path that normalisation never produces is dead with no rival") {
  const auto reach = reach_of({route_to(0, kExact, "/a//b")});
  CHECK(reach[0].state == kDead);
  CHECK(reach[0].rivals.empty());
}

TEST_CASE("examples are short, natural and escaped") {
  const auto reach = reach_of({route_to(0, kRegex, "/users/[^/]+/orders/\\d+$"),
                               route_to(0, kExact, "/a b?"), route_to(0, kRegex, "(?i)/API"),
                               route_to(0, kExact, "/"), route_to(0, kDefault, "")});
  CHECK(reach[0].example.url() == "http://example.com/users/x/orders/1");
  CHECK(reach[1].example.target == "/a%20b%3F");
  CHECK(reach[2].example.target == "/api");
  CHECK(reach[4].example.target == "/x");
}

TEST_CASE("only a path that is not the more specific takes over, and only from another namespace") {
  const auto takeovers = [](MatchKind kind, const std::string& text, uint32_t origin) {
    return reach_of({route_to(0, kind, text, origin), route_to(1, kPrefix, "/api")})[1].takeovers;
  };
  CHECK(takeovers(kRegex, "/.*\\.png$", 1).at(0).example.target == "/api/.png");
  CHECK(takeovers(kRegex, "/.*\\.png$", 0).empty());
  CHECK(takeovers(kRegex, "/api/v[12]", 1).empty());
  CHECK(takeovers(kPrefix, "/api/v1", 1).empty());
}

TEST_CASE("conditions that together cover a route hide it, and many of them are still proven") {
  std::vector<Route> routes;
  for (int n = 0; n < 200; ++n) {
    routes.push_back(route_to(0, kPrefix, "/a"));
    routes.back().conditions = {header_is(fmt::format("h{}", n), "1"),
                                header_is(fmt::format("g{}", n), "1")};
  }
  routes.push_back(routes[7]);
  routes.back().conditions.push_back(header_is("more", "1"));
  const auto reach = reach_of(routes);
  CHECK(std::ranges::count(reach, kReachable, &Reach::state) == 200);
  CHECK(reach[199].example.headers == Headers{{"h199", "1"}, {"g199", "1"}});
  CHECK(reach[200].state == kDead);
}

TEST_CASE("a set is dead if a narrower listener takes all its hosts") {
  Table table = table_of({route_to(0, kPrefix, "")});
  table.listeners = {{"all", 80, Transport::kHttp},
                     {"com", 80, Transport::kHttp, HostKind::kSuffix, "*.com"}};
  const Reach reach = find_reachability(table)[0][0];
  CHECK(reach.written_path_is_dead);
  CHECK(reach.hidden_by == &table.listeners[1]);
}

TEST_CASE("a written path lives while one of its routes does") {
  Route equal = route_to(0, kExact, "/a"), prefix = equal;
  prefix.pattern.kind = kStringPrefix;
  const auto reach = reach_of({equal, route_to(1, kRegex, "/"), prefix});
  CHECK(reach[2].state == kDead);
  CHECK(!reach[2].written_path_is_dead);
}

TEST_CASE("a regex past the budget leaves unproven only what it is in the way of") {
  const auto reach =
      reach_of({route_to(0, kRegex, "/.*a.{30}"), route_to(0, kPrefix, "/b"),
                route_to(0, kExact, "/b/c"), route_to(0, kExact, "/" + std::string(40, 'a'))});
  CHECK(reach[0].state == kUnproven);
  CHECK(reach[1].state == kReachable);
  CHECK(reach[2].state == kDead);
  CHECK(reach[3].state == kUnproven);
  CHECK(reach[3].obstacle == 0);
}

TEST_CASE("regexes that pass the budget together are proven one at a time") {
  automaton::Sampler sampler(12);
  for (int round = 0; round < rounds(3); ++round) {
    std::vector<Route> routes = floating_routes(sampler, 30);
    for (Route& route : routes) {
      if (sampler.below(6) == 0) route.conditions = {header_is("h", "a")};
    }
    for (const char* end : {"[a-m]", "[^a-m]", "."})
      routes.push_back(route_to(0, kRegex, fmt::format("/.*/two/.*{}$", end)));
    const Table table = table_of(routes);
    const Explainer explainer(table);
    const std::vector<Reach> reach = find_reachability(table)[0];
    for (uint32_t r = 0; r < routes.size(); ++r)
      check_examples(explainer, table.sets[0], r, reach[r]);
    CHECK(reach.back().state == kDead);
    CHECK(reach.back().rivals.size() >= 2);
    for (int n = 0; n < 2000; ++n) {
      const Route* winner =
          explainer.decide(small_request(sampler, "example.com", floating_path(sampler))).route;
      if (winner) REQUIRE(reach[winner - table.sets[0].routes.data()].state == kReachable);
    }
  }
}

}  // namespace
}  // namespace minke::prove
