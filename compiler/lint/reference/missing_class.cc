#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"

namespace minke::lint {
namespace {

void check_missing_class(const Routing& routing, Report& report) {
  const routes::Catalog& catalog = routing.input.catalog;
  if (catalog.all<manifest::IngressClass>().empty()) return;
  for (const routes::Declaration* declaration : routing.declarations) {
    const auto& named = declaration->written_class;
    if (!named || named->path != "spec.ingressClassName" || named->value == routes::kOwnClass)
      continue;
    if (catalog.ingress_class(named->value) != nullptr ||
        !declaration->object->type->vendor.empty())
      continue;
    report
        .add(*declaration->object, *named,
             fmt::format("there is no IngressClass {}", quote(named->value)))
        .notes = routing.input.hints(manifest::IngressClass::kKind, "", named->value);
  }
}

}  // namespace

extern const Rule kMissingClass{
    .name = "missing-class",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "ingressClassName names an IngressClass that is not there",
    .help =
        R"(Most controllers serve an Ingress only if its IngressClass exists. Input that holds no
IngressClass at all is taken as partial, and gets no such finding.

The class `minke` needs no IngressClass, and nor does a class given by the annotation
`kubernetes.io/ingress.class`.)",
    .check_routing = check_missing_class,
};

}  // namespace minke::lint
