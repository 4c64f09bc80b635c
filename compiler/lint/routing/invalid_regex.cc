#include "compiler/diag/excerpt.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_invalid_regex(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    if (!routing.is_ours(*declaration)) continue;
    for (const routes::PathRule* rule : written_paths(*declaration)) {
      if (rule->regex_error.empty()) continue;
      // RE2's message may end in the whole regex.
      report.add(*declaration->object, rule->path,
                 fmt::format("{} is not a valid regex: {}", quote(rule->path.value),
                             first_characters(rule->regex_error, 120)));
    }
  }
}

}  // namespace

extern const Rule kInvalidRegex{
    .name = "invalid-regex",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "a path is not a regex that minke can read",
    .help =
        R"(An ImplementationSpecific path, an IngressPoint's url and a Kong path with special characters
are regexes in RE2's syntax, which has no look-arounds and no back-references.

In place of a look-ahead such as `/(?!admin)`, put a route for `/admin` before one for `/`.
For a path that is no regex, use `pathType: Prefix` or the annotation
`minke.org/path-match: prefix`.)",
    .check_routing = check_invalid_regex,
};

}  // namespace minke::lint
