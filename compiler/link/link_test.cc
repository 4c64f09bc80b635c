#include "compiler/link/link.h"

#include <catch2/catch.hpp>
#include <cstring>
#include <random>

#include "runtime/artifact/decode.h"
#include "runtime/model/explain.h"
#include "runtime/router/router.h"
#include "tests/unit/rounds.h"
#include "tests/unit/served.h"

namespace minke::link {
namespace {

template <typename T>
T pick(std::mt19937& random, std::initializer_list<T> choices) {
  return choices.begin()[random() % choices.size()];
}

Route random_route(std::mt19937& random) {
  Route route{.action = static_cast<ActionId>(random() % 4), .field = "spec"};
  route.pattern = pick<Pattern>(random, {{MatchKind::kExact, "/a"},
                                         {MatchKind::kPrefix, "/a"},
                                         {MatchKind::kPrefix, "/a/b"},
                                         {MatchKind::kStringPrefix, "/b"},
                                         {MatchKind::kRegex, "/[ab]+/"},
                                         {MatchKind::kRegex, "/b|/a/a$"}});
  route.path = route.pattern.text;
  route.place = {static_cast<uint32_t>(random() % 100), 3, 4};
  route.conditions =
      pick<Conditions>(random, {{}, {}, {method_is({"GET"})}, {method_is({"GET", "POST"})}});
  return route;
}

// It has every kind of record, and every kind of host.
Table random_table(std::mt19937& random) {
  Table table{.semantics = &kKubernetesSemantics, .address = "192.0.2.1"};
  table.origins = {{"Ingress", "shop", "api", "api.yaml", 1, -3}};
  table.backends = {
      {"shop", "api", "80", Protocol::kH2c, AddressSource::kEndpoints, {{"192.0.2.7", 8080}}},
      {"shop", "web", "http", Protocol::kHttp1, AddressSource::kDns, {{"web.shop", 80}}}};
  for (const BackendId backend : {0, 1}) {
    Forward edited = forward_to(backend, {Template::literal("api"), ReplacePrefix{true, "/v1"}});
    edited.retries = 0;
    edited.timeouts.read_ms = 5;
    table.actions.insert(table.actions.end(), {forward_to(backend), edited});
  }
  table.certificates = {{"a.example.com", "shop", "tls", 0}};
  table.streams = {
      {.mode = StreamMode::kTerminate, .host = "db.example.com", .secret = "db", .backend = 1}};
  for (Set set :
       {Set{HostKind::kAny, ""}, Set{HostKind::kExact, "a.example.com"},
        Set{HostKind::kOneLabel, "*.example.com"}, Set{HostKind::kSuffix, "*.example.com"},
        Set{HostKind::kSuffix, "*.com"}, Set{HostKind::kPrefix, "a.*"}}) {
    for (size_t n = random() % 4; n > 0; --n) set.routes.push_back(random_route(random));
    if (!set.routes.empty()) table.sets.push_back(std::move(set));
  }
  return table;
}

std::string bytes_of(const Table& table, std::vector<Target> targets = {}) {
  return link_artifact(table, {.targets = std::move(targets)}).value().bytes;
}

void repair_checksum(std::string& file) {
  const uint64_t checksum = format::checksum_of(file);
  std::memcpy(file.data() + offsetof(format::Header, checksum), &checksum, sizeof checksum);
}

std::string refusal_of(std::string_view file) {
  const auto artifact = Artifact::from_bytes(file);
  return artifact ? "accepted" : artifact.error();
}

void for_each_request(const std::function<void(const Request&, const RequestPath&)>& visit) {
  for (const char* host :
       {"a.example.com", "b.example.com", "a.b.example.com", "example.com", "a.org", "other"}) {
    for (const char* target : {"/", "/a", "/a/", "/a/a", "/a/b/c?q", "/ab/x", "/b", "/%62x"}) {
      RequestPath path;
      path.assign(target);
      for (const char* method : {"GET", "POST", "PUT"}) visit({method, false, host, target}, path);
    }
  }
}

void check_against_naive(const Table& table, const Router& router) {
  const Explainer naive(table);
  for_each_request([&](const Request& request, const RequestPath& path) {
    const Outcome expected = naive.decide(request);
    const format::Route* route = router.find(request.authority, request.method, path);
    const std::string target = route != nullptr ? served(router, *route, path).target : "";
    const bool agree = route == nullptr
                           ? expected.route == nullptr
                           : expected.upstream && route->line == expected.route->place.line &&
                                 target == expected.upstream->path + expected.upstream->query;
    if (!agree) FAIL(request.method << " " << request.url());
  });
}

TEST_CASE("an artifact holds its whole table, and routes as the naive matcher does") {
  std::mt19937 random(1);
  for (int round = 0; round < rounds(25); ++round) {
    const Table table = random_table(random);
    const auto artifact = Artifact::from_bytes(bytes_of(table, {*kThisCpu})).value();
    REQUIRE((decode_table(*artifact) == table));
    for (const MatcherKind kind : {MatcherKind::kNative, MatcherKind::kTable}) {
      const auto router = Router::create(artifact, kind).value();
      REQUIRE(router->matcher() == kind);
      check_against_naive(table, *router);
    }
  }
}

TEST_CASE("a regex past the state budget keeps its place in the order") {
  std::mt19937 random(2);
  Table table = random_table(random);
  table.sets = {{HostKind::kAny, ""}};
  for (const char* regex : {"/a/b", "/.*a.{30}|/a", "/"}) {
    const auto line = static_cast<uint32_t>(table.sets[0].routes.size());
    table.sets[0].routes.push_back({.pattern = {MatchKind::kRegex, regex}, .place = {line}});
  }
  const auto artifact = Artifact::from_bytes(bytes_of(table, {*kThisCpu})).value();
  REQUIRE(artifact->fallbacks.size() == 1);
  check_against_naive(table, *Router::create(artifact, MatcherKind::kNative).value());
}

TEST_CASE("without code for this CPU the tables serve") {
  std::mt19937 random(3);
  const auto router = Router::create(Artifact::from_bytes(bytes_of(random_table(random))).value(),
                                     MatcherKind::kNative);
  CHECK((*router)->matcher() == MatcherKind::kTable);
  CHECK_THAT((*router)->fallback_reason(), Catch::Contains("no code for this CPU"));
}

TEST_CASE("a damaged artifact is refused with the reason") {
  std::mt19937 random(4);
  const std::string good = bytes_of(random_table(random));
  CHECK_THAT(refusal_of(""), Catch::Contains("empty"));
  CHECK_THAT(refusal_of("apiVersion: v1"), Catch::Contains("does not start as an artifact"));
  CHECK_THAT(refusal_of(good.substr(0, 12)), Catch::Contains("truncated"));
  CHECK_THAT(refusal_of(good.substr(0, good.size() - 1)), Catch::Contains("truncated"));
  CHECK_THAT(refusal_of(good + "x"), Catch::Contains("size"));
  for (size_t i = 0; i < good.size(); ++i) {
    std::string file = good;
    file[i] ^= 1;
    if (Artifact::from_bytes(file)) FAIL("a change of byte " << i << " went unnoticed");
  }
  std::string newer = good;
  newer[offsetof(format::Header, version)] = 2;
  CHECK_THAT(refusal_of(newer), Catch::Contains("format version 2"));
}

TEST_CASE("an unknown section is skipped, unless it is required") {
  std::mt19937 random(5);
  std::string file = bytes_of(random_table(random), {*kThisCpu});
  const auto* header = reinterpret_cast<const format::Header*>(file.data());
  auto* end =
      reinterpret_cast<format::Section*>(file.data() + sizeof *header) + header->section_count;
  end[-1].kind = end[-2].kind = static_cast<format::SectionKind>(900);
  repair_checksum(file);
  CHECK(refusal_of(file) == "accepted");
  end[-1].required = 1;
  repair_checksum(file);
  CHECK_THAT(refusal_of(file), Catch::Contains("requires feature 900"));
}

TEST_CASE(
    "a table that the gateway cannot serve in full is refused, by the feature that it needs") {
  const auto refusal = [](const Action& action, Conditions conditions = {}) {
    std::mt19937 random(1);
    Table table = random_table(random);
    table.sets[0].routes[0].action = table.add(action);
    table.sets[0].routes[0].conditions = std::move(conditions);
    return link_artifact(table, {}).error();
  };
  Forward split = forward_to(0);
  split.shares.push_back(forward_to(1).shares[0]);
  CHECK_THAT(refusal(split), Catch::Contains("needs weights"));
  CHECK_THAT(refusal(Redirect{}), Catch::Contains("needs a redirect"));
  CHECK_THAT(refusal(Unknown{}), Catch::Contains("not known"));
  CHECK_THAT(refusal(forward_to(0, {.path = BuildPath{}})), Catch::Contains("a rewrite"));
  CHECK_THAT(refusal(forward_to(0), {header_is("a", "b")}), Catch::Contains("conditions"));
}

TEST_CASE("a wrong offset under a right checksum is refused, or harmless") {
  std::mt19937 random(6);
  const std::string good = bytes_of(random_table(random));
  size_t refused = 0;
  for (size_t i = sizeof(format::Header); i < good.size(); ++i) {
    std::string file = good;
    file[i] = static_cast<char>(file[i] + pick(random, {1, 64, 128, 255}));
    repair_checksum(file);
    const auto artifact = Artifact::from_bytes(file);
    const auto router = artifact ? Router::create(*artifact, MatcherKind::kTable) : fail(artifact);
    if (!router) {
      ++refused;
      continue;
    }
    decode_table(**artifact);
    for_each_request([&](const Request& request, const RequestPath& path) {
      const format::Route* route = (*router)->find(request.authority, request.method, path);
      if (route != nullptr) served(**router, *route, path);
    });
  }
  CHECK(refused > good.size() / 4);
}

}  // namespace
}  // namespace minke::link
