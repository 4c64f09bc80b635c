// For property tests: tables over so small an alphabet that every short request can be tried.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/request.h"
#include "runtime/model/table.h"
#include "tests/unit/samples.h"

namespace minke::prove {

// Routes refer to the backends a, b and c, and to the origins one/x and two/x.
inline Table empty_table() {
  Table table;
  for (const char* name : {"a", "b", "c"}) {
    table.backends.push_back({.name_space = "one", .name = name, .endpoints = {{"127.0.0.1", 80}}});
  }
  for (const char* name_space : {"one", "two"})
    table.origins.push_back({"Ingress", name_space, "x"});
  table.actions = {forward_to(0), forward_to(1), forward_to(2)};
  return table;
}

// The first three actions of a table only forward, each to the backend of its number.
inline Route route_to(uint32_t backend, MatchKind kind, const std::string& text,
                      uint32_t origin = 0) {
  static int written = 0;
  return {.pattern = {kind, text},
          .action = backend,
          .origin = origin,
          .field = std::to_string(++written)};
}

inline Table table_of(std::vector<Route> routes) {
  Table table = empty_table();
  table.sets.push_back({HostKind::kExact, "example.com", std::move(routes)});
  return table;
}

inline Conditions small_conditions(automaton::Sampler& sampler) {
  using enum Attribute::Source;
  static const std::vector<Condition> kConditions = {header_is("h", "a"),
                                                     header_is("h", "b"),
                                                     header_is("g", "a"),
                                                     {{kHeader, "h"}, RegexText{"a"}},
                                                     {{kHeader, "h"}, RegexText{".*b$"}},
                                                     {{kHeader, "g"}, RegexText{""}},
                                                     {{kQuery, "q"}, OneOf{{"a"}}},
                                                     {{kQuery, "q"}, RegexText{"[ab]$"}},
                                                     {{kCookie, "c"}, OneOf{{"a", "b"}}},
                                                     scheme_is("https")};
  Conditions conditions(1 + sampler.below(2));
  for (Condition& condition : conditions) condition = sampler.pick(kConditions);
  return conditions;
}

// With any of the values that those conditions tell apart.
inline Request small_request(automaton::Sampler& sampler, const std::string& host,
                             const std::string& path) {
  Request request{std::array{"GET", "POST", "PUT"}[sampler.below(3)], sampler.below(2) == 0, host,
                  path};
  const auto value = [&] { return sampler.pick<std::string>({"a", "a", "b", "ab", "cb", "c"}); };
  for (const char* name : {"h", "g"}) {
    if (sampler.below(3) > 0) request.headers.push_back({name, value()});
  }
  if (sampler.below(2) == 0) request.headers.push_back({"cookie", "d=a; c=" + value()});
  if (sampler.below(2) == 0) request.add_parameter("q", value());
  return request;
}

inline Action small_action(automaton::Sampler& sampler) {
  using Part = Template::Part;
  const auto path = sampler.pick<PathEdit>({KeepPath{}, KeepPath{}, ReplacePrefix{true},
                                            ReplacePrefix{false, "/a"}, ReplacePrefix{false, "/a/"},
                                            ReplacePrefix{true, "/a"}, ReplacePrefix{false, "/"},
                                            ReplacePath{"/a"}});
  if (sampler.below(6) == 0) {
    const Template::Piece end = sampler.pick<Template::Piece>({{Part::kQuery}, {.text = "/"}});
    return Redirect{.location = {{{Part::kHost}, {Part::kPath}, end}}, .path = path};
  }
  Forward forward = forward_to(sampler.below(3), {.path = path});
  if (sampler.below(8) == 0) forward.edits.request.remove("h");
  for (size_t n = sampler.pick<size_t>({0, 0, 1, 2}); n > 0; --n) {
    forward.shares.push_back(forward_to(sampler.below(3)).shares[0]);
    forward.shares.back().weight = 1 + sampler.below(2);
  }
  return forward;
}

inline ActionId small_action_of(Table& table, automaton::Sampler& sampler) {
  return sampler.below(2) == 0 ? table.add(small_action(sampler)) : sampler.below(3);
}

inline Route small_route(Table& table, automaton::Sampler& sampler) {
  using enum MatchKind;
  static const std::vector<Pattern> kPatterns = {
      {kExact, "/"},          {kExact, "/a"},         {kExact, "/a/"},        {kExact, "/a/b"},
      {kExact, "/a//"},       {kPrefix, ""},          {kPrefix, "/a"},        {kPrefix, "/b"},
      {kPrefix, "/a/b"},      {kPrefix, "/ab"},       {kStringPrefix, "/"},   {kStringPrefix, "/a"},
      {kStringPrefix, "/a/"}, {kStringPrefix, "/ab"}, {kStringPrefix, "/b."}, {kRegex, "/a+$"},
      {kRegex, "/.*b"},       {kRegex, "/[^/]+/b"},   {kRegex, "/a|/b/"},     {kRegex, "/(a|b)$"},
      {kRegex, "/ab?"},       {kRegex, "/a/."},       {kRegex, "/[^a]"},      {kRegex, "/.*/\\.$"},
      {kDefault, ""}};
  const auto [kind, text] = sampler.pick(kPatterns);
  Route route = route_to(sampler.below(3), kind, text, sampler.below(2));
  route.action = small_action_of(table, sampler);
  if (sampler.below(3) == 0) route.conditions = small_conditions(sampler);
  const auto methods =
      sampler.pick<std::vector<std::string>>({{}, {}, {}, {"GET"}, {"GET", "POST"}, {"POST"}});
  if (!methods.empty()) route.conditions.push_back(method_is(methods));
  if (sampler.below(10) == 0) route.branches = {for_plain_http(table.add(upgrade_required()))};
  if (sampler.below(8) == 0)
    route.branches.push_back({small_conditions(sampler), small_action_of(table, sampler)});
  return route;
}

inline Table small_table(automaton::Sampler& sampler) {
  using enum HostKind;
  Table table = empty_table();
  const std::vector<std::pair<HostKind, std::string>> hosts = {{kExact, "a.b"},  {kOneLabel, "*.b"},
                                                               {kSuffix, "*.b"}, {kSuffix, "*.a.b"},
                                                               {kPrefix, "c.*"}, {kAny, ""}};
  for (const auto& [kind, host] : hosts) {
    if (sampler.below(2) > 0) continue;
    Set set{kind, host};
    for (size_t n = 1 + sampler.below(6); n > 0; --n)
      set.routes.push_back(small_route(table, sampler));
    table.sets.push_back(std::move(set));
  }
  return table;
}

inline std::vector<std::string> short_paths(size_t length) {
  std::vector<std::string> paths = {"/"};
  for (size_t i = 0; paths[i].size() < length; ++i) {
    for (const char c : {'a', 'b', '/', '.'}) paths.push_back(paths[i] + c);
  }
  return paths;
}

}  // namespace minke::prove
