#include "compiler/lint/reference/deployment.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_duplicate_object(const Input& input, Report& report) {
  for (const auto& [kept, copy] : input.catalog.duplicates()) {
    if (kept->type->is_incidental || input.deployment().keeps_apart(*kept, *copy)) continue;
    const bool same = kept->content_hash == copy->content_hash;
    if (same && input.purpose != Purpose::kLint) continue;
    Problem& problem = report.add(*copy, routes::Written{"", copy->name.span, "metadata.name"},
                                  fmt::format("{} is defined twice, {}", title(*copy),
                                              same ? "identically" : "and the copies differ"));
    problem.involved = {kept};
    problem.notes = {
        fmt::format("the other copy is at {}:{}", kept->source->name(), kept->name.span.line)};
    problem.fix = "remove or rename one copy, or leave its file out with --exclude";
    if (input.purpose != Purpose::kLint) problem.severity = Severity::kError;
  }
}

}  // namespace

extern const Rule kDuplicateObject{
    .name = "duplicate-object",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "one object is defined twice",
    .help =
        R"(Two objects have the same kind, namespace and name, so the one applied last replaces the other.
`lint` accepts copies that belong to different kustomizations, such as two overlays.

The commands that need one table accept identical copies. To them, copies that differ are an
error, and with `--skip-invalid` the paths of both answer 503. If the copies are for different
clusters, give minke one cluster's folder at a time.)",
    .check_input = check_duplicate_object,
};

}  // namespace minke::lint
