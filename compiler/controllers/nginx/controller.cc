#include "compiler/controllers/nginx/controller.h"

#include "compiler/controllers/nginx/checks.h"
#include "compiler/controllers/nginx/config_map.h"
#include "compiler/controllers/nginx/diff_settings.h"
#include "compiler/controllers/nginx/implied.h"
#include "compiler/controllers/nginx/lower.h"
#include "compiler/controllers/nginx/remarks.h"
#include "compiler/controllers/nginx/semantics.h"

namespace minke::nginx {

// Each is defined in the file of its name, under rules/.
extern const lint::Rule kDroppedPath, kInvalidAnnotation, kMissingGroup, kMissingUseRegex,
    kRefusedByWebhook, kRefusedConfiguration, kRegexMode, kSnippet, kUnusedCanary,
    kUnusedDefaultBackend;

const routes::Controller& controller() {
  static const routes::Controller kController{
      .semantics = &kSemantics,
      .class_controller = "k8s.io/ingress-nginx",
      .usual_class = "nginx",
      .annotation_prefix = kKeyPrefix,
      .lower = lower,
      .remarks = remarks,
      .implied_duties = implied_duties,
      .models_annotation = models_annotation,
      .settings = add_settings,
      .add_needs = add_config_map_needs,
      .is_settings = looks_like_settings,
      .rules = {&kDroppedPath, &kInvalidAnnotation, &kMissingGroup, &kMissingUseRegex,
                &kRefusedByWebhook, &kRefusedConfiguration, &kRegexMode, &kSnippet, &kUnusedCanary,
                &kUnusedDefaultBackend},
      .oldest_wins = true,
      .class_field_wins = true,
      .accepts_target_port = true,
      // path-regex is an annotation of F5's controller, whose class is often nginx too.
      .regex_annotations = "use-regex rewrite-target path-regex",
      .host_annotations = "server-alias from-to-www-redirect"};
  return kController;
}

}  // namespace minke::nginx
