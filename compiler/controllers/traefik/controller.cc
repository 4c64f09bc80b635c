#include "compiler/controllers/traefik/controller.h"

#include "compiler/controllers/traefik/annotations.h"
#include "compiler/controllers/traefik/diff_settings.h"
#include "compiler/controllers/traefik/lower.h"
#include "compiler/controllers/traefik/needs.h"
#include "compiler/controllers/traefik/remarks.h"
#include "compiler/controllers/traefik/semantics.h"

namespace minke::traefik {

// Each is defined in the file of its name, under rules/.
extern const lint::Rule kBeatenPath, kIgnoredAccessControl, kNameCollision, kRemovedRouter,
    kSiblingPrefix, kTie;

routes::Api api() {
  return {.kinds = kinds(),
          .rules = {&kBeatenPath, &kIgnoredAccessControl, &kNameCollision, &kRemovedRouter,
                    &kSiblingPrefix, &kTie}};
}

const routes::Controller& controller() {
  static const routes::Controller kController{.semantics = &kSemantics,
                                              .class_controller = kClassController,
                                              .usual_class = kVendor,
                                              .annotation_prefix = kOwnPrefix,
                                              .vendor = kVendor,
                                              .check_setting = check_setting,
                                              .lower = lower,
                                              .remarks = remarks,
                                              .models_annotation = models_own_annotation,
                                              .settings = add_settings,
                                              .add_needs = add_service_needs,
                                              .class_field_wins = true,
                                              .takes_classless = true,
                                              .reports_dead_exact_paths = true,
                                              .regex_annotations = "router.pathmatcher"};
  return kController;
}

const routes::Controller& for_nginx_annotations() {
  static const routes::Controller kController = [] {
    routes::Controller made = controller();
    made.semantics = &kNginxSemantics;
    made.class_controller = "k8s.io/ingress-nginx";
    made.usual_class = "nginx";
    made.annotation_prefix = kNginxPrefix;
    made.models_annotation = models_nginx_annotation;
    made.takes_classless = false;
    made.regex_annotations = "use-regex rewrite-target";
    made.host_annotations = "server-alias from-to-www-redirect";
    return made;
  }();
  return kController;
}

}  // namespace minke::traefik
