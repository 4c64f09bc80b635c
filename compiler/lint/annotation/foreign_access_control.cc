#include "compiler/lint/annotation/foreign.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/standing_in.h"

namespace minke::lint {
namespace {

void check_foreign_access_control(const Routing& routing, Report& report) {
  for (const ForeignAnnotation& foreign : find_foreign(routing, AnnotationKind::kRestrictAccess)) {
    report_foreign(foreign, "may restrict access, and minke would not enforce it", report).fix =
        fmt::format(
            "guard the backend in another way, then remove the annotation or give "
            "--ignore-annotation {}",
            shell_word(foreign.annotation->key.value));
  }
  if (!routing.controller.is_own()) return;
  for (const routes::Implied& implied :
       routes::implied_duties(routing.declarations, routing.input.catalog, routing.options)) {
    if (implied.duty != routes::Implied::Duty::kRestrictAccess) continue;
    const manifest::Object& object = *implied.declaration->object;
    report
        .add(object, routes::Written{"", object.name.span, "metadata.name"},
             implied.cause + ", and minke would not enforce it")
        .fix = "guard the backend in another way, then give --ignore-annotation " +
               shell_word(implied.key);
  }
}

}  // namespace

extern const Rule kForeignAccessControl{
    .name = "foreign-access-control",
    .group = Group::kAnnotation,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .fallout = Fallout::kForbid,
    .summary = "another controller's annotation restricts access, or may",
    .help =
        R"(minke has no authentication, allow-lists or firewall, and runs no snippets, middlewares or
plugins. Serving this object would open to everyone what was meant to be guarded. The
annotation counts on the object, and on a Service or KongService that it uses. An allow-list
that holds `0.0.0.0/0` lets everyone in, and does not count. A guard for all hosts in
ingress-nginx's ConfigMap counts on each Ingress of its class.

Guard the backend in another way, or leave the object to its controller. Then remove the
annotation, or name it with `--ignore-annotation KEY`. With `--skip-invalid`, the object's paths
answer 403. No suppression or severity makes `compile` accept it.)",
    .check_routing = check_foreign_access_control,
};

}  // namespace minke::lint
