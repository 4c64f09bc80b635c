// For property tests: tables over so small an alphabet that every short request can be tried.
#pragma once

#include <string>
#include <vector>

#include "compiler/automaton/samples.h"
#include "runtime/artifact/table.h"
#include "runtime/match/request.h"

namespace minke::prove {

// Routes refer to the backends a, b and c, and to the origins one/x and two/x.
inline Table empty_table() {
  Table table;
  for (const char* name : {"a", "b", "c"}) {
    table.backends.push_back({.name_space = "one", .name = name, .endpoints = {{"127.0.0.1", 80}}});
  }
  for (const char* name_space : {"one", "two"})
    table.origins.push_back({"Ingress", name_space, "x"});
  return table;
}

inline Route route_to(uint32_t backend, MatchKind kind, const std::string& text,
                      uint32_t origin = 0) {
  static int written = 0;
  return {.pattern = {kind, text},
          .backend = backend,
          .origin = origin,
          .field = std::to_string(++written)};
}

inline Table table_of(std::vector<Route> routes) {
  Table table = empty_table();
  table.sets.push_back({HostKind::kExact, "example.com", std::move(routes)});
  return table;
}

inline Route small_route(automaton::Sampler& sampler) {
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
  route.methods =
      sampler.pick<std::vector<std::string>>({{}, {}, {}, {"GET"}, {"GET", "POST"}, {"POST"}});
  route.policy = sampler.below(3) == 0 ? sampler.below(7) : 0;
  return route;
}

inline Set small_set(automaton::Sampler& sampler, HostKind kind, const std::string& host) {
  Set set{kind, host};
  for (size_t n = 1 + sampler.below(5); n > 0; --n) set.routes.push_back(small_route(sampler));
  return set;
}

inline Table small_table(automaton::Sampler& sampler) {
  using enum HostKind;
  Table table = empty_table();
  table.policies = {{},
                    {.strip_path = true},
                    {.https_only = true},
                    {.path_prefix = "/a"},
                    {.path_prefix = "/a/"},
                    {.strip_path = true, .path_prefix = "/a"},
                    {.path_prefix = "/"}};
  const std::vector<std::pair<HostKind, std::string>> hosts = {{kExact, "a.b"},  {kOneLabel, "*.b"},
                                                               {kSuffix, "*.b"}, {kSuffix, "*.a.b"},
                                                               {kPrefix, "c.*"}, {kAny, ""}};
  for (const auto& [kind, host] : hosts) {
    if (sampler.below(2) == 0) table.sets.push_back(small_set(sampler, kind, host));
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
