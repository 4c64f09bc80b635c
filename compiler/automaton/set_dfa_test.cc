#include "compiler/automaton/set_dfa.h"

#include <catch2/catch.hpp>

#include "compiler/automaton/steps.h"
#include "runtime/artifact/dfa_table.h"
#include "tests/unit/rounds.h"
#include "tests/unit/samples.h"

namespace minke::automaton {
namespace {

using enum MatchKind;

SetDfa dfa_of(std::vector<Pattern> patterns) {
  return build_set_dfa(SampleSet(std::move(patterns)).pointers());
}

std::string table_of(const Dfa& dfa) { return encode_table(to_steps(minimise(dfa))); }

TEST_CASE("the DFA and its table give the first route that matches") {
  Sampler sampler(1);
  for (int round = 0; round < rounds(200); ++round) {
    const SampleSet set = sampler.set(1 + sampler.below(25));
    const auto [dfa, fallback, work, count, lists] = build_set_dfa(set.pointers());
    const std::string table = table_of(dfa);
    REQUIRE(is_valid_table(table, set.patterns().size()));
    for (int i = 0; i < 200; ++i) {
      const std::string path = sampler.path();
      CAPTURE(round, path);
      REQUIRE(set.with_fallback(dfa.run(path), fallback, path) == set.first_match(path));
      REQUIRE(run_table(table, path.c_str()) == dfa.run(path));
    }
  }
}

TEST_CASE("sets that behave alike have the same minimal DFA") {
  const auto minimal = [](Pattern pattern) { return minimise(dfa_of({std::move(pattern)}).dfa); };
  CHECK(minimal({kPrefix, "/api"}) == minimal({kRegex, "/api(/|$)"}));
  CHECK(minimal({kExact, "/api"}) == minimal({kRegex, "^/(a)p{1}[i]\\z"}));
  CHECK(minimal({kRegex, "/(a*b*)*c"}) == minimal({kRegex, "/[ab]*c.*"}));
  CHECK(minimal({kPrefix, "/api"}) != minimal({kStringPrefix, "/api"}));
  CHECK(minimal({kStringPrefix, "/api"}).size() == 6);
}

TEST_CASE("a null pattern keeps its number and matches nothing") {
  const Pattern root{kPrefix, ""};
  CHECK(build_set_dfa(std::vector<const Pattern*>{nullptr, &root}).dfa.run("/x") == 1);
  CHECK(run_table(table_of(dfa_of({}).dfa), "/x") == kNoMatch);
}

TEST_CASE("only the regex that explodes is left out") {
  const auto set = dfa_of({{kRegex, "/a+"}, {kRegex, "/.*a.{30}"}, {kRegex, "/b/[^/]+$"}});
  CHECK(set.fallback == std::vector<uint32_t>{1});
  CHECK(set.dfa.run("/b/c") == 2);
}

TEST_CASE("regexes that explode only together are left out, and their neighbours stay") {
  std::vector<Pattern> patterns;
  for (char c = 'a'; c <= 'z'; ++c) {
    patterns.push_back({kRegex, fmt::format("/users{}/[^/]+/x$", c)});
    patterns.push_back({kRegex, fmt::format("/x/.*{}.*{}$", c, c - 'a')});
  }
  const auto fallback = dfa_of(patterns).fallback;
  CHECK(!fallback.empty());
  CHECK(fallback.size() < 26);
  for (const uint32_t route : fallback) CHECK(route % 2 == 1);
}

TEST_CASE("50,000 literal paths leave room for a regex") {
  std::vector<Pattern> patterns = {{kRegex, "/.*\\.php$"}};
  for (int i = 0; i < 50'000; ++i) patterns.push_back({kPrefix, fmt::format("/team{}/app", i)});
  const auto set = dfa_of(patterns);
  const std::string table = table_of(set.dfa);
  CHECK(set.fallback.empty());
  CHECK(run_table(table, "/team49999/app/x") == 50'000);
  CHECK(run_table(table, "/team49999/app/x.php") == 0);
}

TEST_CASE("a damaged table is refused, or is still safe to walk") {
  Sampler sampler(2);
  const SampleSet set = sampler.set(12);
  const uint32_t routes = set.patterns().size();
  const std::string table = table_of(build_set_dfa(set.pointers()).dfa);
  CHECK(!is_valid_table(table, 0));
  for (size_t size = 0; size < table.size(); ++size) {
    REQUIRE(!is_valid_table(table.substr(0, size), routes));
  }
  for (int round = 0; round < rounds(3000); ++round) {
    std::string damaged = table;
    damaged[sampler.below(table.size())] = static_cast<char>(sampler.below(256));
    for (int i = is_valid_table(damaged, routes) ? 20 : 0; i > 0; --i) {
      const uint32_t answer = run_table(damaged, sampler.path().c_str());
      REQUIRE((answer == kNoMatch || answer < routes));
    }
  }
}

}  // namespace
}  // namespace minke::automaton
