#include "compiler/lint/routing/odd_paths.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_unmatchable_path(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    const bool ours = routing.is_ours(*declaration);
    for (const routes::PathRule* rule : written_paths(*declaration)) {
      const bool by_spec =
          rule->pattern.kind == MatchKind::kExact || rule->pattern.kind == MatchKind::kPrefix;
      if (!rule->regex_error.empty() || (!ours && !by_spec)) continue;
      std::string reason = beyond_the_path(rule->path.value, rule->pattern);
      if (reason.empty() && ours) reason = never_normal(rule->pattern);
      if (reason.empty() || !routing.is_understood(*declaration)) continue;
      report
          .add(*declaration->object, rule->path,
               fmt::format("no request has the path {}", quote(rule->path.value)))
          .notes = {reason};
    }
  }
}

}  // namespace

extern const Rule kUnmatchablePath{
    .name = "unmatchable-path",
    .group = Group::kRouting,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "no request has such a path",
    .help =
        R"(A request is matched by its path alone, without the query, after escapes are decoded (all but
`%2F` and `%25`), repeated slashes are merged and dot segments are resolved. Clients never send
a fragment.

So a path with `?`, `#`, `//` or `/../` in it is never met. Nor is a regex with an escape such as
`%20`: write the character itself.)",
    .check_routing = check_unmatchable_path,
};

}  // namespace minke::lint
