#include <map>
#include <set>

#include "compiler/controllers/traefik/rules/each_router.h"
#include "runtime/model/explain.h"
#include "runtime/model/request_path.h"

namespace minke::traefik {
namespace {

bool cuts_a_segment(const Route& route, std::string_view path) {
  const auto& [kind, text] = route.pattern;
  return kind == MatchKind::kStringPrefix && !text.ends_with('/') && path.size() > text.size() &&
         path[text.size()] != '/';
}

// The paths that go by a sibling's name: its own, that with or without a slash, and one below it.
std::vector<std::string> paths_named_by(const Route& sibling) {
  std::string name = sibling.pattern.text;
  if (name.ends_with('/')) name.pop_back();
  if (name.empty() || sibling.pattern.kind > MatchKind::kStringPrefix || sibling.implicit)
    return {};
  return {name, name + "/"};
}

void check_sibling_prefix(const lint::Routing& routing, lint::Report& report) {
  if (!is_traefik(routing)) return;
  const Table& table = routing.table();
  const Explainer explainer(table);
  std::set<std::pair<uint32_t, std::string_view>> reported;
  for (const Set& set : table.sets) {
    std::set<std::string_view> prefixes;
    for (const Route& route : set.routes) {
      if (route.pattern.kind == MatchKind::kStringPrefix) prefixes.insert(route.pattern.text);
    }
    for (const Route& sibling : set.routes) {
      for (const std::string& path : paths_named_by(sibling)) {
        bool may_be_cut = false;
        for (size_t length = 2; length < sibling.pattern.text.size(); ++length)
          may_be_cut |= path[length - 1] != '/' && path[length] != '/' &&
                        prefixes.contains(path.substr(0, length));
        auto request = request_for(lint::example_url(set.host, encode_path(path)));
        if (!may_be_cut || !request || set.listener != 0) continue;
        request->https =
            !sibling.conditions.empty() && sibling.conditions.back() == scheme_is("https");
        const Route* taker = explainer.decide(*request).route;
        if (taker == nullptr || taker == &sibling || !taker->unknown.empty() ||
            !cuts_a_segment(*taker, path) ||
            table.backend_of(*taker) == table.backend_of(sibling) ||
            !reported.emplace(taker->origin, taker->field).second) {
          continue;
        }
        lint::Problem& problem = report.add(
            routing.object_of(*taker), routes::written_at(*taker),
            fmt::format("this prefix also takes {}, since Traefik matches it by characters",
                        lint::quote(path)));
        problem.involved = {&routing.object_of(sibling)};
        problem.notes = {fmt::format(
            "{} has {}", lint::cite(routing.object_of(sibling), routes::written_at(sibling).span),
            lint::quote(sibling.path))};
        problem.example = request->url();
        problem.fix = routing.object_of(*taker).kind == IngressRoute::kKind
                          ? "write " + strict_prefix_rule(taker->pattern.text)
                          : "turn on strictPrefixMatching, in Traefik and in .minke.yaml";
      }
    }
  }
}

}  // namespace

extern const lint::Rule kSiblingPrefix{
    .name = "traefik-sibling-prefix",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .summary = "under Traefik, a prefix takes requests that go by another path's name",
    .help =
        R"(Traefik matches a prefix by characters and not by segments, so `/app` takes `/apple`. This is
reported where the host has a path such as Exact `/apple` or Prefix `/apple/` for another backend,
and the shorter prefix gets `/apple` or `/apple/`.

Turn on Traefik's `strictPrefixMatching`, and say so in `.minke.yaml`.)",
    .check_routing = check_sibling_prefix,
};

}  // namespace minke::traefik
