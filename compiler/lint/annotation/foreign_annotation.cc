#include <map>
#include <set>

#include "compiler/lint/annotation/foreign.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/https_only.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

std::set<const manifest::Entry*> report_https_only(const Routing& routing, Report& report) {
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
  return honoured;
}

void report_alone(const ForeignAnnotation& foreign, Report& report) {
  Problem& problem = report_foreign(foreign, "has no effect under minke", report);
  if (const std::string_view note = in_its_place(*foreign.annotation); !note.empty())
    problem.notes.emplace_back(note);
}

void report_together(const std::vector<ForeignAnnotation>& tuning, Report& report) {
  if (tuning.empty()) return;
  if (tuning.size() == 1) return report_alone(tuning[0], report);
  std::map<std::string_view, std::vector<const ForeignAnnotation*>> by_key;
  for (const ForeignAnnotation& foreign : tuning)
    by_key[foreign.annotation->key.value].push_back(&foreign);
  Problem& problem = report.add(*tuning[0].object, *tuning[0].annotation,
                                fmt::format("{} of other controllers have no effect under minke",
                                            plural(tuning.size(), "annotation")));
  for (const auto& [key, uses] : by_key) {
    const std::string_view note = in_its_place(*uses[0]->annotation);
    problem.notes.push_back(
        fmt::format("{}, on {}{}{}{}", key, title(*uses[0]->object),
                    uses.size() > 1 ? fmt::format(" and {} more", uses.size() - 1) : "",
                    note.empty() ? "" : ": ", note));
  }
  problem.fix = "name those that you can do without with --ignore-annotation KEY";
}

void check_foreign_annotation(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  const std::set<const manifest::Entry*> honoured = report_https_only(routing, report);
  std::vector<ForeignAnnotation> tuning;
  for (const AnnotationKind kind : {AnnotationKind::kReroute, AnnotationKind::kOther}) {
    for (ForeignAnnotation& foreign : find_foreign(routing, kind)) {
      if (honoured.contains(foreign.annotation)) continue;
      if (foreign.object->kind == "Service") continue;  // It may serve other controllers too.
      if (!foreign.stands_in) {
        report_alone(foreign, report);
      } else if (kind == AnnotationKind::kOther) {
        tuning.push_back(std::move(foreign));
      }
    }
  }
  report_together(tuning, report);
}

}  // namespace

extern const Rule kForeignAnnotation{
    .name = "foreign-annotation",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "another controller's annotation has no effect under minke",
    .help =
        R"(minke does no redirects, rewrites, canaries, rate limits or tuning by annotation. On an object of
its own class, it says so for each key of a controller that it knows. Remove the annotation, or
name it with `--ignore-annotation KEY`. On the objects of other classes, one finding lists all the
tuning, and what would send a request elsewhere is the error `foreign-routing`.

One that forbids plain HTTP, such as `force-ssl-redirect`, makes the object's routes https-only:
plain requests get 426, except for ACME's challenges. `--ignore-annotation` lifts that too.

Objects that another controller serves get no such finding. To `lint`, these include an object
with no class that carries such annotations.)",
    .check_routing = check_foreign_annotation,
};

}  // namespace minke::lint
