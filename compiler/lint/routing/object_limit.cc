#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_object_limit(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    if (declaration->passed_limit.empty() || !routing.is_ours(*declaration)) continue;
    const manifest::Object& object = *declaration->object;
    report
        .add(object, routes::Written{object.name.value, object.name.span, "spec"},
             fmt::format("this object passes a limit: {}", declaration->passed_limit))
        .fix = "write fewer or simpler paths; large counts and a .* before more text cost most";
  }
}

}  // namespace

extern const Rule kObjectLimit{
    .name = "object-limit",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "an object in a cluster costs too much to compile",
    .help =
        R"(All tenants share one compiler and one artifact, so each object in a cluster has a limit on its
routes, on the work to compile its regexes, and on their size. The message names the one that it
passes. Its paths answer 503, each as far as it is plain text.

The limits hold for a cluster, a dump and files laid over either with `--onto`.)",
    .check_routing = check_object_limit,
};

}  // namespace minke::lint
