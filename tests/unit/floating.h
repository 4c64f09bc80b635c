// For property tests: regexes that pass the state budget together, and paths that several match.
#pragma once

#include <fmt/core.h>

#include "tests/unit/small_tables.h"

namespace minke::prove {

// Some words start with others, and two differ only past what a prefilter reads.
inline std::string floating_word(automaton::Sampler& sampler) {
  const std::string stem = sampler.pick<std::string>({"w", "w", "w", "W", std::string(33, 'l')});
  return stem + std::to_string(sampler.below(30));
}

inline Route floating_route(automaton::Sampler& sampler) {
  const auto shape = sampler.pick<const char*>(
      {R"(/.*/{}/.*\.json$)", R"(/.*/{}/.*\.json$)", R"(/.*/{}.*x$)", R"((?i)/.*/{}/.*\.js)",
       R"(/.*/({}|b)/.*y$)", R"(/.*(/{})+/a?.*z$)", R"(/a/(opt/)?.*{}\b.*\.json$)"});
  return route_to(sampler.below(3), MatchKind::kRegex,
                  fmt::format(fmt::runtime(shape), floating_word(sampler)));
}

inline std::vector<Route> floating_routes(automaton::Sampler& sampler, size_t count) {
  std::vector<Route> routes;
  while (routes.size() < count) routes.push_back(floating_route(sampler));
  routes.insert(routes.begin() + sampler.below(count), route_to(0, MatchKind::kPrefix, "/b"));
  return routes;
}

inline std::string floating_path(automaton::Sampler& sampler) {
  std::string path = sampler.pick<std::string>({"/a", "/a", "/b", "/a/opt", ""});
  for (size_t n = sampler.below(7); n > 0; --n) path += "/" + floating_word(sampler);
  return path + sampler.pick<std::string>({"/f.json", "/f.json", "/f.JS", "/x", "/b/y", "/z", "/"});
}

}  // namespace minke::prove
