#include "compiler/controllers/nginx/rules/each_server.h"

namespace minke::nginx {
namespace {

void report_forbidden(const manifest::Object& object, const Rejection& rejection,
                      const GlobalSettings& global, Report& report) {
  const bool drops = rejection.effect == Rejection::Effect::kDropsIngress;
  if (global.source == nullptr) {
    Problem& problem = report.add(object, *rejection.annotation,
                                  "by default, ingress-nginx drops an Ingress that has a snippet");
    problem.notes = {"its paths are left out of the table that is checked"};
    problem.fix = "if the controller allows snippets, give its ConfigMap with --controller-config";
    return;
  }
  Problem& problem = report.add(
      object, *rejection.annotation,
      fmt::format("ingress-nginx {}: the snippet {}",
                  drops ? "drops this Ingress" : "ignores this annotation", rejection.fault));
  problem.severity = Severity::kWarning;
  problem.involved = {global.source};
  problem.notes = {"see " + cite(*global.source), "the admission webhook refuses the Ingress"};
}

void report_allowed(const manifest::Object& object, const manifest::Entry& annotation,
                    const std::string& doubt, const GlobalSettings& global, Report& report) {
  if (!doubt.empty()) {
    report.add(object, annotation, "the requests that reach this snippet have an unknown outcome")
        .notes = {doubt};
  } else if (global.risk_level_is_assumed) {
    report
        .add(object, annotation,
             "since release 1.12, a snippet also needs annotations-risk-level: Critical")
        .notes = {cite(*global.source) + " lacks that, so minke assumes an older release"};
  }
}

void check_snippet(const Routing& routing, Report& report) {
  for_each_ingress(routing, [&](const routes::Declaration& declaration, const Settings& settings,
                                const GlobalSettings& global) {
    const manifest::Object& object = *declaration.object;
    for (const Rejection& rejection : settings.rejections) {
      if (is_snippet(*rejection.annotation))
        return report_forbidden(object, rejection, global, report);
    }
    if (const manifest::Entry* written = settings.location_snippet) {
      LocationSnippet snippet;
      follow_in_location(written->value.value, short_key(*written), snippet);
      report_allowed(object, *written, doubt_about(snippet), global, report);
    }
    if (const manifest::Entry* written = settings.server_snippet) {
      report_allowed(object, *written,
                     doubt_about(follow_in_server(written->value.value, short_key(*written))),
                     global, report);
    }
  });
}

}  // namespace

extern const Rule kSnippet{
    .name = "nginx-snippet",
    .group = Group::kAnnotation,
    .severity = Severity::kNote,
    .summary = "ingress-nginx does not allow a snippet, or minke cannot follow it",
    .help =
        R"(A snippet is raw nginx configuration. ingress-nginx drops the whole Ingress, unless its ConfigMap
has `allow-snippet-annotations: "true"` and `annotations-risk-level: Critical`. minke looks for
that ConfigMap in the input, or takes it from `--controller-config`. If it is there and forbids
the snippet, this is a warning.

Where snippets are allowed, minke follows the simple ones. Any other leaves unknown the requests
that reach it, and no others.)",
    .check_routing = check_snippet,
};

}  // namespace minke::nginx
