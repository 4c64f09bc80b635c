#include <set>

#include "compiler/lint/reference/deployment.h"
#include "compiler/lint/rule.h"
#include "compiler/routes/front_ends.h"
#include "compiler/routes/vendors.h"

namespace minke::lint {
namespace {

void report_missing_service(const Input& input, const routes::BackendRef& ref, Report& report) {
  Problem& problem = report.add(*ref.holder, ref.name,
                                fmt::format("there is no Service {} in the namespace {}",
                                            quote(ref.name.value), ref.name_space));
  problem.notes = input.hints(manifest::Service::kKind, ref.name_space, ref.name.value);
}

// The AWS controller then takes the name for an action, which an annotation defines.
bool names_alb_action(const Routing& routing, const routes::BackendRef& ref) {
  return ref.port.name == "use-annotation" && routing.input.purpose == Purpose::kLint;
}

// Kubernetes demands a backend even of an Ingress that never uses one.
bool only_redirects(const Routing& routing, const manifest::Object& object) {
  return !routing.controller.is_own() &&
         routes::has_foreign_annotation(object, "permanent-redirect temporal-redirect");
}

void check_missing_service(const Routing& routing, Report& report) {
  for (const BackendUse& use : routing.backends()) {
    if (use.found->problem != routes::BackendProblem::kServiceMissing ||
        names_alb_action(routing, *use.ref) || only_redirects(routing, use.holder()))
      continue;
    // Such a route is out of the table meanwhile, which must not pass in silence.
    const bool left_out = use.declaration->needs_backend && routing.input.purpose != Purpose::kLint;
    if (left_out ||
        !routing.input.deployment().may_bring("Service", use.ref->name.value, use.holder()))
      report_missing_service(routing.input, *use.ref, report);
  }
}

// A backend that no route uses yet is in no table.
void check_input_missing_service(const Input& input, Report& report) {
  const std::vector<routes::BackendRef> held = routes::held_backends(input.catalog);
  if (held.empty()) return;
  std::set<const manifest::Object*> used;
  for (const routes::Declaration& declaration : input.declarations) {
    for (const routes::BackendRef* ref : declaration.backends()) used.insert(ref->holder);
  }
  for (const routes::BackendRef& ref : held) {
    if (used.contains(ref.holder)) continue;
    if (routes::resolve(ref, input.catalog, {}).problem ==
        routes::BackendProblem::kServiceMissing) {
      report_missing_service(input, ref, report);
    }
  }
}

}  // namespace

extern const Rule kMissingService{
    .name = "missing-service",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a backend names a Service that is not there",
    .help =
        R"(A backend's Service must be in the object's own namespace. Input that holds no Service at all
is taken as partial, and gets no such finding.

In a cluster, or a dump of one, the route answers 503. From files, `compile` falls back on the
Service's DNS name. A KongRoute without its Service is left out of the table.

If the Service is deployed from elsewhere, check against the cluster with `--onto`. If only
some of the manifests name their namespace, give `--default-namespace`. In Helm's output and
under a kustomization, `lint` expects the tool to give the others theirs.

A Service that an operator will make gets no finding if the input has its Prometheus,
Alertmanager, ThanosRuler, Grafana, Elasticsearch, Kibana, ApmServer, Jaeger, Keycloak, ArgoCD,
AWX or RabbitmqCluster. For any other, write `# minke: ignore missing-service` above the backend.)",
    .check_input = check_input_missing_service,
    .check_routing = check_missing_service,
};

}  // namespace minke::lint
