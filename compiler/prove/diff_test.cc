#include "compiler/prove/diff.h"

#include <catch2/catch.hpp>

#include "compiler/prove/fates.h"
#include "compiler/prove/small_tables.h"
#include "runtime/base/rounds.h"

namespace minke::prove {
namespace {

Table edited(Table table, automaton::Sampler& sampler) {
  if (table.sets.empty()) return small_table(sampler);
  const size_t set = sampler.below(table.sets.size());
  std::vector<Route>& routes = table.sets[set].routes;
  Route& route = routes[sampler.below(routes.size())];
  switch (sampler.below(8)) {
    case 0:
      routes.insert(routes.begin() + sampler.below(routes.size()), small_route(sampler));
      break;
    case 1:
      std::swap(route, routes.front());
      break;
    case 2:
      route.pattern = small_route(sampler).pattern;
      break;
    case 3:
      route.methods = small_route(sampler).methods;
      break;
    case 4:
      table.sets.erase(table.sets.begin() + set);
      break;
    case 5:
      table.profile = Profile::kKubernetes;
      break;
    default:
      route.policy = sampler.below(table.policies.size());
  }
  return table;
}

// Stripping that lays bare a ".." gives 400. That counts with the rest of its route's requests.
bool is_like(const Outcome& listed, const Outcome& actual) {
  return listed.route == actual.route && (listed.status == actual.status || actual.status == 400);
}

bool covers(const Change& change, const Request& request, const Outcome& before,
            const Outcome& after) {
  const bool is_listed = std::ranges::count(change.methods, request.method) > 0;
  return is_like(change.before, before) && is_like(change.after, after) &&
         is_listed != change.all_but && (request.https ? change.over_https : change.over_http);
}

struct Comparison {
  Comparison(const Table& old_table, const Table& new_table)
      : before(old_table), after(new_table), diff(diff_tables(old_table, new_table)) {}

  bool differ(const Outcome& one, const Outcome& other) const {
    return !same_fate(before.table(), one, after.table(), other);
  }

  void check_example(const Change& change) const {
    const Outcome one = before.decide(change.example), other = after.decide(change.example);
    REQUIRE(differ(one, other));
    REQUIRE(covers(change, change.example, one, other));
    REQUIRE(one.upstream == change.before.upstream);
    REQUIRE(other.upstream == change.after.upstream);
  }

  bool is_missed(const Request& request) const {
    const Outcome one = before.decide(request), other = after.decide(request);
    if (!differ(one, other)) return false;
    for (const Subject& subject : diff.subjects) {
      for (const Doubt& doubt : subject.doubts) {
        if (doubt.before == one.route && doubt.after == other.route) return false;
      }
      for (const Change& change : subject.changes) {
        const std::string &host = change.example.authority, &wanted = request.authority;
        if (covers(change, request, one, other) && before.chain(host) == before.chain(wanted) &&
            after.chain(host) == after.chain(wanted))
          return false;
      }
    }
    return true;
  }

  Explainer before, after;
  Diff diff;
};

TEST_CASE("brute force finds no change that the diff missed, and every example shows its claim") {
  automaton::Sampler sampler(8);
  const std::vector<std::string> paths = short_paths(5);
  size_t changes = 0, proven = 0;
  for (int round = 0; round < rounds(120); ++round) {
    CAPTURE(round);
    const Table before = small_table(sampler);
    const Table after = round % 10 == 0 ? small_table(sampler) : edited(before, sampler);
    const Comparison comparison(before, after);
    proven += comparison.diff.subjects.empty();
    for (const Subject& subject : comparison.diff.subjects) {
      for (const Change& change : subject.changes) comparison.check_example(change);
      changes += subject.changes.size();
    }
    for (const char* host :
         {"a.b", "b.b", "c.b", "b.a.b", "c.a.b", "b.b.b", "c.b.b", "c.b.a.b", "c.c", "b"}) {
      for (const std::string& path : paths) {
        // Each path goes with every method and scheme on some host or in some round.
        const Request request{std::array{"GET", "POST", "PUT"}[sampler.below(3)],
                              sampler.below(2) == 0, host, path};
        if (path.contains("//") || path.contains("/./") || path.contains("/..") ||
            path.ends_with("/."))
          continue;
        if (comparison.is_missed(request)) FAIL(request.method << " " << request.url());
      }
    }
  }
  CHECK(changes > rounds(200));
  CHECK(proven > rounds(5));
}

TEST_CASE("a refactoring is proven unchanged") {
  const Table before =
      table_of({route_to(0, MatchKind::kPrefix, "/a"), route_to(0, MatchKind::kPrefix, "/b")});
  const Table after = table_of(
      {route_to(0, MatchKind::kRegex, "/[ab]/"), route_to(0, MatchKind::kRegex, "/(b|a)$")});
  const Diff diff = diff_tables(before, after);
  CHECK(diff.subjects.empty());
  CHECK(diff.unchanged_hosts == 1);
  CHECK(diff.other_hosts_unchanged);
}

TEST_CASE("stripping a path and putting it back differs only where a slash is added") {
  const auto changes = [](MatchKind kind) {
    const Table before = table_of({route_to(0, kind, "/api")});
    Table after = before;
    after.policies[0] = {.strip_path = true, .path_prefix = "/api"};
    const Diff diff = diff_tables(before, after);
    if (diff.subjects.empty()) return std::string("none");
    return diff.subjects[0].changes.empty() ? "unproven"
                                            : diff.subjects[0].changes[0].after.upstream->path;
  };
  CHECK(changes(MatchKind::kPrefix) == "none");
  CHECK(changes(MatchKind::kStringPrefix) == "/api/x");
}

TEST_CASE("two regexes that strip alike on every sample are a doubt, not a proof") {
  Table before = table_of({route_to(0, MatchKind::kRegex, "/a+")}),
        after = table_of({route_to(0, MatchKind::kRegex, "/aa*")});
  before.policies[0].strip_path = after.policies[0].strip_path = true;
  const Subject subject = diff_tables(before, after).subjects.at(0);
  CHECK(subject.changes.empty());
  CHECK(subject.doubts.size() == 1);
}

TEST_CASE("a regex past the budget is a doubt only where something near it changed") {
  const Table before = table_of(
      {route_to(0, MatchKind::kRegex, "/x/.*a.{30}"), route_to(0, MatchKind::kPrefix, "/b")});
  Table after = before;
  CHECK(diff_tables(before, after).subjects.empty());
  after.sets[0].routes[1].backend = 1;
  CHECK(diff_tables(before, after).subjects.at(0).doubts.empty());
  after.sets[0].routes[0].backend = 1;
  CHECK(diff_tables(before, after).subjects.at(0).doubts.size() == 2);
}

TEST_CASE("streams are compared by name and by port") {
  Table before = table_of({route_to(0, MatchKind::kPrefix, "")});
  before.streams = {{StreamMode::kPassthrough, "db.example.com", 0, "", 0},
                    {StreamMode::kTcp, "", 5432, "", 0}};
  Table after = before;
  CHECK(diff_tables(before, after).subjects.empty());
  after.streams = {{StreamMode::kTerminate, "db.example.com", 0, "", 0},
                   {StreamMode::kPassthrough, "example.com", 0, "", 0}};
  const Diff diff = diff_tables(before, after);
  REQUIRE(diff.subjects.size() == 3);
  CHECK(diff.subjects[0].changes.at(0).after.stream->mode == StreamMode::kTerminate);
  CHECK(diff.subjects[1].changes.at(0).example.url() == "https://example.com/");
  CHECK(diff.subjects[2].name == "5432");
}

}  // namespace
}  // namespace minke::prove
