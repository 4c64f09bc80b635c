#include "compiler/apis/gateway/rules/faults.h"
#include "compiler/lint/routing/odd_paths.h"

namespace minke::lint {
namespace {

std::string literal_match_fix(std::string_view path) {
  for (const std::string_view tail : {"/*", "/.*", "/(.*)", "/**"}) {
    if (!path.ends_with(tail)) continue;
    const std::string_view stem = path.substr(0, path.size() - tail.size());
    if (!looks_like_pattern(stem))
      return fmt::format("write value: {} with type: PathPrefix", stem.empty() ? "/" : stem);
  }
  return "for a regex, write type: RegularExpression";
}

void check_pattern_in_literal_match(const Input& input, Report& report) {
  using Type = gateway::Match::Type;
  for (const auto* route : input.catalog.all<gateway::HttpRoute>()) {
    for (size_t r = 0; r < route->rules.size() && !route->invalid; ++r) {
      for (size_t m = 0; m < route->rules[r].matches.size(); ++m) {
        const gateway::Match& match = route->rules[r].matches[m];
        const std::string& path = match.path.value;
        if (match.type == Type::kRegex || !looks_like_pattern(path)) continue;
        report
            .add(*route,
                 routes::Written{path, match.path.span,
                                 fmt::format("spec.rules[{}].matches[{}].path.value", r, m)},
                 fmt::format("{} looks like a pattern, but {} is plain text", quote(path),
                             match.type == Type::kExact ? "an Exact path" : "a PathPrefix"))
            .fix = literal_match_fix(path);
      }
    }
  }
}

}  // namespace

extern const Rule kPatternInLiteralMatch{
    .name = "pattern-in-literal-match",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "an HTTPRoute's Exact or PathPrefix path holds regex or glob characters",
    .help =
        R"(Both types are plain text: `/api/*` matches only a request with a real star in it. A PathPrefix,
which is the default, already matches all below it. For a regex, write `type: RegularExpression`.)",
    .check_input = check_pattern_in_literal_match,
};

}  // namespace minke::lint
