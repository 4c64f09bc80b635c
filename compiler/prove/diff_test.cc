#include <catch2/catch.hpp>

#include "compiler/prove/diff.h"
#include "compiler/prove/fates.h"
#include "tests/unit/floating.h"
#include "tests/unit/rounds.h"
#include "tests/unit/small_tables.h"

namespace minke::prove {
namespace {

Table edited(Table table, automaton::Sampler& sampler) {
  if (table.sets.empty()) return small_table(sampler);
  const size_t set = sampler.below(table.sets.size());
  std::vector<Route>& routes = table.sets[set].routes;
  Route& route = routes[sampler.below(routes.size())];
  switch (sampler.below(8)) {
    case 0:
      routes.insert(routes.begin() + sampler.below(routes.size()), small_route(table, sampler));
      break;
    case 1:
      std::swap(route, routes.front());
      break;
    case 2:
      route.pattern = small_route(table, sampler).pattern;
      break;
    case 3:
      route.conditions = small_route(table, sampler).conditions;
      break;
    case 6:
      route.branches = {{small_conditions(sampler), small_action_of(table, sampler)}};
      break;
    case 4:
      table.sets.erase(table.sets.begin() + set);
      break;
    case 5:
      table.semantics = &kKubernetesSemantics;
      break;
    default:
      route.action = small_action_of(table, sampler);
  }
  return table;
}

// Stripping that lays bare a ".." gives 400. That counts with the rest of its route's requests.
bool is_like(const Outcome& listed, const Outcome& actual) {
  return listed.route == actual.route &&
         (listed.status == actual.status || actual.status == 400 || listed.status == 400);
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

  bool differ(const Outcome& one, const Outcome& other) const { return !same_fate(one, other); }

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
        // Each path goes with every method, scheme and header on some host or in some round.
        const Request request = small_request(sampler, host, path);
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
    after.actions[0] = forward_to(0, {.path = ReplacePrefix{true, "/api"}});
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
  before.actions[0] = after.actions[0] = forward_to(0, {.path = ReplacePrefix{true}});
  const Subject subject = diff_tables(before, after).subjects.at(0);
  CHECK(subject.changes.empty());
  CHECK(subject.doubts.size() == 1);
}

TEST_CASE("a regex past the budget is a doubt only where something near it changed") {
  const Table before = table_of(
      {route_to(0, MatchKind::kRegex, "/x/.*a.{30}"), route_to(0, MatchKind::kPrefix, "/b")});
  Table after = before;
  CHECK(diff_tables(before, after).subjects.empty());
  after.sets[0].routes[1].action = 1;
  CHECK(diff_tables(before, after).subjects.at(0).doubts.empty());
  after.sets[0].routes[0].action = 1;
  CHECK(diff_tables(before, after).subjects.at(0).doubts.size() == 2);
}

TEST_CASE("shares are compared by what each backend gets") {
  const auto table_with = [](const std::vector<std::pair<uint32_t, BackendId>>& shares) {
    Table table = table_of({route_to(0, MatchKind::kPrefix, "")});
    Forward forward;
    for (const auto& [weight, backend] : shares) forward.shares.push_back({weight, backend});
    table.actions[0] = forward;
    return table;
  };
  const Table before = table_with({{90, 0}, {10, 1}});
  CHECK(diff_tables(before, table_with({{1, 1}, {4, 0}, {5, 0}})).subjects.empty());
  CHECK(diff_tables(before, table_with({{89, 0}, {10, 1}})).subjects.size() == 1);
  CHECK(diff_tables(table_with({{1, 0}}), table_with({{3, 0}, {4, 0}})).subjects.empty());
}

TEST_CASE("a change that only a header shows has that header in its example") {
  Route canary = route_to(1, MatchKind::kPrefix, "");
  canary.conditions = {{{Attribute::Source::kHeader, "v"}, RegexText{"[2-4]$"}}};
  const Table before = table_of({canary, route_to(0, MatchKind::kPrefix, "")});
  Table after = before;
  after.sets[0].routes[0].conditions = {{{Attribute::Source::kHeader, "v"}, OneOf{{"2", "3"}}}};
  const std::vector<Change> changes = diff_tables(before, after).subjects.at(0).changes;
  REQUIRE(changes.size() == 1);
  CHECK(changes[0].example.headers == Headers{{"v", "4"}});
}

TEST_CASE("a fixed path is not taken for one that is passed on, though they agree on one request") {
  const Table before = table_of({route_to(0, MatchKind::kRegex, "/[xy]$")});
  Table after = before;
  after.actions[0] = forward_to(0, {.path = ReplacePath{"/x"}});
  CHECK(diff_tables(before, after).subjects.at(0).changes.at(0).example.target == "/y");
}

TEST_CASE("a regex that only swaps a prefix is proven equal to that swap") {
  static constexpr Semantics kDecoding{.no_route_status = 502, .decodes_every_escape = true};
  const auto subjects = [](const std::string& replacement) {
    Table before = table_of({route_to(0, MatchKind::kRegex, "/a(/|$)(.*)")});
    before.semantics = &kDecoding;
    before.sets[0].routes[0].groups = "/a(/|$)(.*)";
    const Template path{{{.text = "/"}, {.part = Template::Part::kGroup, .group = 2}}};
    before.actions[0] = forward_to(0, {.path = BuildPath{path}});
    Table after = table_of({route_to(0, MatchKind::kPrefix, "/a")});
    after.actions[0] = forward_to(0, {.path = ReplacePrefix{true, replacement}});
    return std::ranges::count(diff_tables(before, after).subjects, Subject::Kind::kHost,
                              &Subject::kind);
  };
  CHECK(subjects("/") == 0);
  CHECK(subjects("/b") == 1);
}

TEST_CASE("listeners are compared by port, scheme and host") {
  Table before = table_of({route_to(0, MatchKind::kPrefix, "")});
  before.listeners = {{"web", 80, Transport::kHttp}};
  Table after = before;
  after.listeners.push_back({"spare", 8080, Transport::kHttp, HostKind::kSuffix, "*.org"});
  const Diff opened = diff_tables(before, after);
  REQUIRE(!opened.subjects.empty());
  const Change& change = opened.subjects[0].changes.at(0);
  CHECK(change.example.url() == "http://example.com:8080/");
  CHECK(change.before.is(Outcome::Kind::kClosed));

  // The narrower listener takes the host, and has no route for it.
  after.listeners[1] = {"narrow", 80, Transport::kHttp, HostKind::kSuffix, "*.com"};
  const Diff isolated = diff_tables(before, after);
  REQUIRE(isolated.subjects.size() == 1);
  CHECK(isolated.subjects[0].changes.at(0).after.route == nullptr);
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

TEST_CASE("regexes that pass the budget together are compared one at a time") {
  automaton::Sampler sampler(13);
  size_t changes = 0;
  for (int round = 0; round < 4; ++round) {
    CAPTURE(round);
    const Table before = table_of(floating_routes(sampler, 22));
    Table after = before;
    std::vector<Route>& routes = after.sets[0].routes;
    const auto one = routes.begin() + sampler.below(routes.size());
    if (round % 4 == 0) one->action = (one->action + 1) % 3;
    if (round % 4 == 1) routes.insert(one, floating_route(sampler));
    if (round % 4 == 2) routes.erase(one);
    if (round % 4 == 3) std::swap(*one, routes.front());
    const Comparison comparison(before, after);
    for (const Subject& subject : comparison.diff.subjects) {
      CHECK(subject.doubts.empty());
      for (const Change& change : subject.changes) comparison.check_example(change);
      changes += subject.changes.size();
    }
    for (int n = 0; n < 3000; ++n) {
      const Request request{"GET", false, "example.com", floating_path(sampler)};
      if (comparison.is_missed(request)) FAIL(request.url());
    }
  }
  CHECK(changes > 10);
}

TEST_CASE(
    "among regexes past the budget, removing one that never wins is proven to change nothing") {
  std::vector<Route> routes(16);
  for (size_t n = 0; n < routes.size(); ++n)
    routes[n] = route_to(0, MatchKind::kRegex, fmt::format(R"(/.*/w{}/.*\.json$)", n));
  const Table after = table_of(routes);
  routes.push_back(route_to(1, MatchKind::kRegex, R"(/.*/w9/x\.json$)"));
  CHECK(diff_tables(table_of(routes), after).subjects.empty());
}

}  // namespace
}  // namespace minke::prove
