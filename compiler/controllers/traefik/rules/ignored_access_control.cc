#include "compiler/controllers/traefik/annotations.h"
#include "compiler/controllers/traefik/rules/each_router.h"
#include "compiler/routes/vendors.h"

namespace minke::traefik {
namespace {

void check_ignored_access_control(const lint::Routing& routing, lint::Report& report) {
  if (!is_traefik(routing)) return;
  const auto reads =
      routing.controller.usual_class == kVendor ? own_provider_reads : nginx_provider_reads;
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    for (const manifest::Entry& annotation : object.annotations) {
      const bool is_read = object.kind != IngressRoute::kKind && reads(annotation.key.value);
      if (is_read || routing.input.ignores(annotation) ||
          routes::kind_of(annotation, object) != routes::AnnotationKind::kRestrictAccess) {
        continue;
      }
      report
          .add(object, annotation,
               annotation.key.value + " may restrict access, and Traefik ignores it")
          .fix = "guard the backend in a way that Traefik reads, and remove the annotation";
    }
  }
}

}  // namespace

extern const lint::Rule kIgnoredAccessControl{
    .name = "traefik-ignored-access-control",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .summary = "Traefik ignores an annotation that restricts access",
    .help =
        R"(The backend is open to those whom the annotation should keep out. Traefik's provider for
ingress-nginx's annotations ignores `denylist-source-range`, `satisfy` and ModSecurity, among
others. Its own provider ignores every annotation of other controllers and of Traefik 1, and an
IngressRoute takes none.

Use an allow-list or a Middleware, and then remove the annotation.)",
    .check_routing = check_ignored_access_control,
};

}  // namespace minke::traefik
