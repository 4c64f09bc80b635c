#include "compiler/cases/generate.h"

#include <algorithm>

#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/match/explain.h"

namespace minke::cases {
namespace {

// With a slash in it, and only these bytes, YAML takes a text for nothing but a string.
bool needs_no_quotes(std::string_view text) {
  const auto is_safe = [](char c) {
    return is_alnum(c) || std::string_view("/.:-_ %").contains(c);
  };
  return text.contains('/') && (is_alnum(text.front()) || text.front() == '/') &&
         (is_alnum(text.back()) || text.back() == '/') && !text.contains(": ") &&
         std::ranges::all_of(text, is_safe);
}

// A JSON string is a YAML one.
std::string yaml_line(std::string_view key, const std::string& value) {
  return fmt::format("{}: {}", key, needs_no_quotes(value) ? value + "\n" : json_text(Json(value)));
}

std::string case_name(const Table& table, const Route& route) {
  const std::string what = route.implicit                              ? route.note
                           : route.pattern.kind == MatchKind::kDefault ? "default backend"
                                                                       : route.path;
  return printable(trim(table.origins[route.origin].short_name() + " " + what));
}

// The path is always there, so that a rewrite that comes or goes fails the case.
std::string upstream_yaml(const Request& request, const Upstream& upstream) {
  std::string yaml = "      upstream:\n";
  if (upstream.host != request.authority) yaml += yaml_line("        host", upstream.host);
  yaml += yaml_line("        path", upstream.path);
  if (!upstream.query.empty()) yaml += yaml_line("        query", upstream.query.substr(1));
  return yaml;
}

std::string case_yaml(const Table& table, const Route& route, const Request& request,
                      const Outcome& outcome) {
  std::string yaml =
      yaml_line("  - name", case_name(table, route)) + yaml_line("    url", request.url());
  if (request.method != "GET") yaml += yaml_line("    method", request.method);
  yaml += "    expect:\n";
  if (outcome.backend != nullptr) yaml += yaml_line("      backend", outcome.backend->id());
  if (outcome.canary != nullptr)
    yaml += yaml_line("      canary", table.backends[outcome.canary->backend].id());
  if (outcome.status != 0) yaml += fmt::format("      status: {}\n", outcome.status);
  if (!outcome.location.empty()) yaml += yaml_line("      location", outcome.location);
  if (outcome.upstream) yaml += upstream_yaml(request, *outcome.upstream);
  return yaml;
}

}  // namespace

Generated generate_cases(const Table& table, const prove::Reachability& reach) {
  const Explainer explainer(table);
  Generated generated{.yaml = "cases:\n"};
  for (size_t s = 0; s < table.sets.size(); ++s) {
    for (size_t r = 0; r < reach[s].size(); ++r) {
      const Route& route = table.sets[s].routes[r];
      if (reach[s][r].state != prove::Reach::State::kReachable) {
        if (reach[s][r].state == prove::Reach::State::kUnproven && !route.implicit)
          ++generated.unproven;
        continue;
      }
      const Outcome outcome = explainer.decide_by(route, reach[s][r].example);
      if (outcome.unknown) ++generated.unproven;
      if (outcome.unknown || outcome.route == nullptr) continue;
      generated.yaml += case_yaml(table, route, reach[s][r].example, outcome);
      ++generated.count;
    }
  }
  return generated;
}

}  // namespace minke::cases
