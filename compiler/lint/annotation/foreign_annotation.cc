#include <set>

#include "compiler/lint/annotation/foreign.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/https_only.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

std::string_view in_its_place(const manifest::Entry& annotation) {
  const std::string_view key = annotation.key.value;
  if (key.ends_with("/use-regex"))
    return "minke reads every path of type ImplementationSpecific as a regex, and no other";
  if (key.ends_with("/rewrite-target") || key.ends_with("/strip-path"))
    return "the backend gets the whole path; a KongRoute can strip it";
  if (key.ends_with("/canary"))
    return "its paths compete with the primary's, and one of them takes all requests";
  if (key.contains("/limit-") || key.contains("rate-limit")) return "requests will not be limited";
  if (key.ends_with("/backend-protocol") && equals_ignoring_case(annotation.value.value, "grpc")) {
    return "for gRPC, set appProtocol: kubernetes.io/h2c on the Service's port";
  }
  return "";
}

void check_foreign_annotation(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  std::set<const manifest::Entry*> honoured;
  for (const routes::Declaration* declaration : routing.declarations) {
    for (const manifest::Entry& entry : declaration->object->annotations) {
      if (!routes::forbids_plain_http(entry, *declaration) || routing.input.ignores(entry))
        continue;
      honoured.insert(&entry);
      report
          .add(*declaration->object, entry,
               fmt::format("{} makes plain requests get 426 under minke, and no redirect",
                           entry.key.value))
          .notes = {"behind a balancer that ends TLS, name it in serve --trusted-proxies"};
    }
  }
  for (const ForeignAnnotation& foreign : find_foreign(routing, AnnotationKind::kOther)) {
    if (honoured.contains(foreign.annotation)) continue;
    if (foreign.object->kind == "Service") continue;  // It may serve other controllers too.
    Problem& problem = report_foreign(foreign, "has no effect under minke", report);
    if (const std::string_view note = in_its_place(*foreign.annotation); !note.empty())
      problem.notes.emplace_back(note);
  }
}

}  // namespace

extern const Rule kForeignAnnotation{
    .name = "foreign-annotation",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "another controller's annotation has no effect under minke",
    .help =
        R"(minke does no redirects, rewrites, canaries, rate limits or tuning by annotation, and says so
for each key of a controller that it knows. Remove the annotation, or name it with
`--ignore-annotation KEY`.

One that forbids plain HTTP, such as `force-ssl-redirect`, makes the object's routes https-only:
plain requests get 426, except for ACME's challenges. `--ignore-annotation` lifts that too.

Objects that another controller serves get no such finding. To `lint`, these include an object
with no class that carries such annotations.)",
    .check_routing = check_foreign_annotation,
};

}  // namespace minke::lint
