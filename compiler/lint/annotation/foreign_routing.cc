#include <set>

#include "compiler/lint/annotation/foreign.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/standing_in.h"

namespace minke::lint {
namespace {

void check_annotations(const Routing& routing, Report& report) {
  for (const ForeignAnnotation& foreign : find_foreign(routing, AnnotationKind::kReroute)) {
    if (!changes_requests(foreign, routing)) continue;
    Problem& problem = report_foreign(
        foreign, "changes where or how requests are sent, and minke would not follow it", report);
    if (const std::string_view note = in_its_place(*foreign.annotation); !note.empty())
      problem.notes.emplace_back(note);
    problem.fix = fmt::format(
        "see what changes with minke diff, then remove the annotation or give "
        "--ignore-annotation {}",
        shell_word(foreign.annotation->key.value));
    // The table leaves a canary out. Closing its paths would close the primary's.
    if (foreign.declaration != nullptr &&
        routes::canary_mark(*foreign.declaration, routing.options) != nullptr)
      problem.fallout = Fallout::kDrop;
  }
}

void check_implied_redirects(const Routing& routing, Report& report) {
  std::set<const routes::Declaration*> reported;
  for (const routes::Implied& implied :
       routes::implied_duties(routing.declarations, routing.input.catalog, routing.options)) {
    if (implied.duty != routes::Implied::Duty::kRedirectToHttps ||
        !reported.insert(implied.declaration).second)
      continue;
    Problem& problem = report.add(
        *implied.declaration->object, implied.host->name,
        "plain requests are redirected to https today, and minke would not redirect them");
    problem.notes = {implied.cause};
    problem.fix = fmt::format(
        "to answer them with 426, set force-ssl-redirect: \"true\"; to serve them in clear, give "
        "--ignore-annotation {}",
        shell_word(implied.key));
    problem.fallout = Fallout::kDrop;  // The table makes its routes https-only.
  }
}

void check_foreign_routing(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  check_annotations(routing, report);
  check_implied_redirects(routing, report);
}

}  // namespace

extern const Rule kForeignRouting{
    .name = "foreign-routing",
    .group = Group::kAnnotation,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .summary =
        "an object of another class would be served in another way than its controller serves it",
    .help =
        R"(minke has been told to serve another controller's class, and the object relies on something that
minke does not do: a canary, a rewrite, a redirect, an alias, or a protocol to the backend. So do
the Ingresses of every host that has a certificate under ingress-nginx, which redirects plain
requests to https unless `ssl-redirect` is `"false"`.

Remove the annotation, or accept the change with `--ignore-annotation KEY`. The key of the
unwritten redirect is `nginx.ingress.kubernetes.io/ssl-redirect`.

With `--skip-invalid` and under `sync`, a canary is left out, plain requests that would have been
redirected get 426, and for anything else the object's paths answer 503.)",
    .check_routing = check_foreign_routing,
};

}  // namespace minke::lint
