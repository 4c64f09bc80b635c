#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {
namespace {

void check_invalid_annotation(const Routing& routing, Report& report) {
  using Effect = Rejection::Effect;
  for_each_ingress(routing, [&](const routes::Declaration& declaration, const Settings& settings,
                                const GlobalSettings& /*global*/) {
    for (const auto& [annotation, effect, fault] : settings.rejections) {
      if (is_snippet(*annotation)) continue;
      Problem& problem = report.add(
          *declaration.object, *annotation,
          fmt::format("{} {}, so ingress-nginx {}", short_key(*annotation), fault,
                      effect == Effect::kDropsIngress      ? "drops the whole Ingress"
                      : effect == Effect::kDeniesLocations ? "answers 503 for the Ingress's paths"
                                                           : "ignores it"));
      if (effect == Effect::kDropsIngress)
        problem.notes = {"the admission webhook, if there is one, refuses the Ingress"};
    }
  });
}

}  // namespace

extern const Rule kInvalidAnnotation{
    .name = "nginx-invalid-annotation",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .summary = "an annotation fails one of ingress-nginx's checks",
    .help =
        R"(Since release 1.12, ingress-nginx checks annotations' values. It ignores some that fail, such as
a `rewrite-target` with a `?`, or a timeout of `60s`. For others it drops the whole Ingress, as
for a `permanent-redirect` with `$request_uri`, or answers 503, as for an allow-list that does not
parse.

For an older release, give minke the controller's ConfigMap with its label
`app.kubernetes.io/version`.)",
    .check_routing = check_invalid_annotation,
};

}  // namespace minke::nginx
