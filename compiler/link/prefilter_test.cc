#include "runtime/artifact/prefilter.h"

#include <catch2/catch.hpp>
#include <cstring>

#include "compiler/link/link.h"
#include "runtime/artifact/decode.h"
#include "runtime/model/explain.h"
#include "tests/unit/floating.h"
#include "tests/unit/rounds.h"
#include "tests/unit/served.h"

namespace minke::link {
namespace {

Table floating_table(automaton::Sampler& sampler, bool has_listeners) {
  std::vector<Route> routes = prove::floating_routes(sampler, 30);
  for (const char* regex : {"/.*/w1/.*a.{30}|/a/w2/", R"(/.*/w3/.*j.{12}$)"})
    routes.insert(routes.begin() + sampler.below(30), prove::route_to(0, MatchKind::kRegex, regex));
  Table table = prove::table_of(std::move(routes));
  if (has_listeners) {
    table.semantics = &kGatewaySemantics;
    table.listeners = {{"http", 80, Transport::kHttp}};
    for (Route& route : table.sets[0].routes) {
      if (sampler.below(3) == 0) route.conditions = {header_is("h", "a")};
    }
  }
  return table;
}

// Words such as w7, each in a regex of its own.
Table numbered_words(int count) {
  std::vector<Route> routes(count);
  for (int n = 0; n < count; ++n)
    routes[n] = prove::route_to(0, MatchKind::kRegex, fmt::format(R"(/.*/w{}/.*\.json$)", n));
  return prove::table_of(std::move(routes));
}

const std::string& twenty_words() {
  static const std::string kBytes = link_artifact(numbered_words(20), {}).value().bytes;
  return kBytes;
}

Result<std::shared_ptr<const Artifact>> with_new_checksum(std::string file) {
  reinterpret_cast<format::Header*>(file.data())->checksum = format::checksum_of(file);
  return Artifact::from_bytes(file);
}

format::Section& section_in(std::string& file, format::SectionKind kind) {
  auto* section = reinterpret_cast<format::Section*>(file.data() + sizeof(format::Header));
  while (section->kind != kind) ++section;
  return *section;
}

// As a reader sees it that does not know the prefilter's sections.
std::string without_prefilters(std::string file) {
  for (const auto kind : {format::SectionKind::kPrefilters, format::SectionKind::kFiltered})
    section_in(file, kind).kind = static_cast<format::SectionKind>(999);
  return file;
}

TEST_CASE("a set past the budget routes as the naive matcher does, with its prefilter or without") {
  automaton::Sampler sampler(11);
  int by_prefilter = 0;
  for (int round = 0; round < rounds(4); ++round) {
    const Table table = floating_table(sampler, round % 2 == 1);
    const Linked linked = link_artifact(table, {.targets = {*kThisCpu}}).value();
    const auto artifact = Artifact::from_bytes(linked.bytes).value();
    REQUIRE((decode_table(*artifact) == table));
    CHECK(linked.fallback_routes == 2);
    CHECK(linked.matchers_without_code == 0);
    const std::array routers = {
        Router::create(artifact, MatcherKind::kNative).value(),
        Router::create(artifact, MatcherKind::kTable).value(),
        Router::create(with_new_checksum(without_prefilters(linked.bytes)).value(),
                       MatcherKind::kNative)
            .value()};
    const Explainer naive(table);
    for (int n = 0; n < 2000; ++n) {
      Request request{"GET", false, "example.com", prove::floating_path(sampler)};
      if (n % 2 == 0) request.headers = {{"h", "a"}};
      RequestPath path;
      path.assign(request.target);
      const Route* expected = naive.decide(request).route;
      by_prefilter += expected != nullptr && expected->pattern.kind == MatchKind::kRegex;
      for (const auto& router : routers) {
        const format::Route* route = routed(*router, request, path);
        if ((route ? router->artifact().text(route->field) : "") !=
            (expected ? expected->field : ""))
          FAIL("round " << round << " differs on " << request.target);
      }
    }
  }
  CHECK(by_prefilter > rounds(1000));
}

TEST_CASE("a path tries only the regexes whose literals it holds, and each of them once") {
  const auto artifact = Artifact::from_bytes(twenty_words()).value();
  const format::Prefilter& filter = artifact->prefilters[0];
  const format::Range table = artifact->automata[filter.finder].table;
  const auto tried = [&](std::string_view path) {
    std::vector<uint32_t> routes;
    for (const auto& member :
         prefilter(slice(artifact->filtered, filter.members),
                   {.table = artifact->tables.substr(table.first, table.count)}, path))
      routes.push_back(member.route);
    return routes;
  };
  CHECK(tried("/a/w/b.json").empty());
  CHECK(tried("/w17/w1/w17/b.json") == std::vector<uint32_t>{1, 17});
  std::string every;
  for (int n = 0; n < 2000; ++n) every += fmt::format("/w{}", n % 20);
  CHECK(tried(every).size() == 20);
}

TEST_CASE("a damaged prefilter is refused, or is still safe to route by") {
  RequestPath path;
  path.assign("/a/w0/w1/w19/w7/x.json");
  int refused = 0, passed = 0;
  for (const auto kind : {format::SectionKind::kPrefilters, format::SectionKind::kFiltered}) {
    std::string file = twenty_words();
    const format::Section section = section_in(file, kind);
    for (size_t at = 0; at < section.size; at += sizeof(uint32_t)) {
      for (const uint32_t word : {0U, 19U, 20U, 22U, format::kAbsent - 1, format::kAbsent}) {
        file = twenty_words();
        std::memcpy(&file[section.offset + at], &word, sizeof word);
        const auto artifact = with_new_checksum(file);
        ++(artifact ? passed : refused);
        if (!artifact) continue;
        const auto router = Router::create(*artifact, MatcherKind::kTable).value();
        const format::Route* route = router->find("example.com", "GET", path);
        REQUIRE((route == nullptr || route < (*artifact)->routes.data() + 20));
      }
    }
    file = twenty_words();
    section_in(file, kind).size -= sizeof(format::Filtered);
    CHECK(!with_new_checksum(file));
  }
  CHECK(refused > 100);
  CHECK(passed > 100);
}

TEST_CASE("a prefilter that went without code gets it in the next full build") {
  const Table table = numbered_words(14);
  MatcherCache cache;
  const auto build = [&](bool cached_only) {
    return link_artifact(table, {{Target::kX86_64}, cached_only, &cache}).value();
  };
  CHECK(build(true).awaits_code);
  const Linked full = build(false);
  CHECK(full.matchers_without_code == 0);
  CHECK(build(true).bytes == full.bytes);
  CHECK(cache.last_build.size() == 16);
}

}  // namespace
}  // namespace minke::link
