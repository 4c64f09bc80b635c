#include <catch2/catch.hpp>

#include "compiler/link/link.h"
#include "runtime/artifact/decode.h"
#include "runtime/model/explain.h"
#include "runtime/model/sendable.h"
#include "tests/unit/rounds.h"
#include "tests/unit/served.h"
#include "tests/unit/small_tables.h"

namespace minke::link {
namespace {

Table listening_table() {
  Table table = prove::empty_table();
  table.semantics = &kGatewaySemantics;
  table.listeners = {{"http", 80, Transport::kHttp},
                     {.name = "https",
                      .port = 443,
                      .transport = Transport::kHttps,
                      .clients = ClientValidation{{"ca"}, true}},
                     {"tcp", 5432, Transport::kTcp}};
  table.authorities = {{"ca", "PEM"}};
  table.origins[0].created = "2025-01-01T00:00:00Z";
  table.backends[1].tls = {"b.test", {"other.test"}, {"ca"}, "Secret/one/client"};
  table.certificates = {{"", "one", "cert", 0, 1}};
  table.streams = {{.port = 5432,
                    .backend = 0,
                    .host_kind = HostKind::kAny,
                    .listener = 2,
                    .shares = {{3, 0}, {1}}}};
  return table;
}

Table random_listening_table(automaton::Sampler& sampler) {
  Table table = listening_table();
  for (const uint32_t listener : {0, 1}) {
    for (Set set : {Set{HostKind::kExact, "a.b"}, Set{HostKind::kSuffix, "*.b"}, Set{}}) {
      set.listener = listener;
      for (size_t n = sampler.below(8); n > 0; --n) {
        Route& route = set.routes.emplace_back(prove::small_route(table, sampler));
        route.branches.clear();
        const Action& action = table.actions[route.action];
        if (!why_unsendable(action).empty() ||
            (route.pattern.kind == MatchKind::kRegex && strips_match(action)))
          route.action = 0;
      }
      table.sets.push_back(std::move(set));
    }
  }
  return table;
}

std::shared_ptr<const Artifact> loaded(const Table& table, std::vector<Target> targets = {}) {
  return Artifact::from_bytes(link_artifact(table, {.targets = std::move(targets)}).value().bytes)
      .value();
}

void check_request(const Explainer& naive, const Router& router, const Request& request) {
  RequestPath path;
  if (path.assign(request.target) != PathFault::kNone) return;
  const Outcome expected = naive.decide(request);
  const format::Route* route = routed(router, request, path);
  bool agree = route == nullptr ? expected.route == nullptr
                                : expected.route != nullptr &&
                                      router.artifact().text(route->field) == expected.route->field;
  if (agree && expected.upstream)
    agree =
        served(router, *route, path).target == expected.upstream->path + expected.upstream->query;
  if (!agree) FAIL(request.method << " " << request.url());
}

TEST_CASE(
    "an artifact holds a table with listeners, and tests conditions as the naive matcher does") {
  automaton::Sampler sampler(1);
  for (int round = 0; round < rounds(16); ++round) {
    const Table table = random_listening_table(sampler);
    const auto artifact =
        loaded(table, round % 4 == 0 ? std::vector{*kThisCpu} : std::vector<Target>());
    REQUIRE((decode_table(*artifact) == table));
    const auto router = Router::create(artifact, MatcherKind::kNative).value();
    const Explainer naive(table);
    for (const std::string& path : prove::short_paths(4)) {
      for (const char* host : {"a.b", "c.a.b", "other"})
        check_request(naive, *router, prove::small_request(sampler, host, path));
    }
  }
}

TEST_CASE("a route that its automaton leaves out keeps its conditions and its place") {
  Table table = listening_table();
  table.sets = {{}};
  for (const char* regex : {"/a/b", "/.*a.{30}|/a", "/"}) {
    Route& route = table.sets[0].routes.emplace_back(prove::route_to(0, MatchKind::kRegex, regex));
    route.conditions = {header_is(table.sets[0].routes.size() == 2 ? "g" : "h", "a")};
  }
  const auto router = Router::create(loaded(table), MatcherKind::kTable).value();
  REQUIRE(router->artifact().fallbacks.size() == 1);
  const Explainer naive(table);
  for (const char* path : {"/a/b", "/a", "/b"}) {
    for (const Headers& headers :
         {Headers{}, Headers{{"g", "a"}}, Headers{{"h", "a"}}, Headers{{"g", "a"}, {"h", "a"}}})
      check_request(naive, *router, {"GET", false, "a.b", path, headers});
  }
}

// Links it with a harmless text, and then puts another of the same length in its place.
std::string verdict_on_forged(const Table& table, std::string_view harmless,
                              std::string_view forged) {
  std::string file = link_artifact(table, {}).value().bytes;
  REQUIRE(Artifact::from_bytes(file).has_value());
  file.replace(file.rfind(harmless), harmless.size(), forged);
  reinterpret_cast<format::Header*>(file.data())->checksum = format::checksum_of(file);
  const auto artifact = Artifact::from_bytes(file);
  return artifact ? "accepted" : artifact.error();
}

TEST_CASE("the loader refuses text that would leave its place") {
  Edits edits{.host = Template::literal("in.test"), .path = ReplacePath{"/whole"}};
  edits.request.set("Content-Lengtx", "value");
  Table table = listening_table();
  table.sets = {{.routes = {{.action = table.add(forward_to(0, edits))}}}};
  using Catch::Contains;
  CHECK_THAT(verdict_on_forged(table, "value", "a\r\nb:"), Contains("action 0 is not valid"));
  CHECK_THAT(verdict_on_forged(table, "Lengtx", "Length"), Contains("action 0 is not valid"));
  CHECK_THAT(verdict_on_forged(table, "/whole", "/a b c"), Contains("action 0 is not valid"));
  CHECK_THAT(verdict_on_forged(table, "one/client", "../clients"),
             Contains("backend 1 is not valid"));
  CHECK(verdict_on_forged(table, "value", "other") == "accepted");
}

TEST_CASE("a wrong number among the details is refused, or harmless") {
  automaton::Sampler sampler(2);
  Table table = random_listening_table(sampler);
  table.sets.resize(2);
  const std::string good = link_artifact(table, {}).value().bytes;
  const size_t start = good.size() - pack(*loaded(table)->details).size();
  size_t refused = 0, tried = 0;
  for (size_t i = start; i < good.size(); i += 3, ++tried) {
    std::string file = good;
    file[i] = static_cast<char>(file[i] + sampler.pick<int>({1, 64, 255}));
    reinterpret_cast<format::Header*>(file.data())->checksum = format::checksum_of(file);
    const auto artifact = Artifact::from_bytes(file);
    const auto router = artifact ? Router::create(*artifact, MatcherKind::kTable) : fail(artifact);
    refused += router ? 0 : 1;
    if (!router) continue;
    const Table decoded = decode_table(**artifact);
    const Request request = prove::small_request(sampler, "a.b", "/a/b");
    Explainer(decoded).explain(request);
    RequestPath path;
    path.assign(request.target);
    if (const format::Route* route = routed(**router, request, path))
      served(**router, *route, path);
  }
  CHECK(refused > tried / 2);
}

}  // namespace
}  // namespace minke::link
