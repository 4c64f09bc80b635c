#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_resource_backend(const Routing& routing, Report& report) {
  if (!routing.controller.is_own()) return;
  for (const routes::Declaration* declaration : routing.declarations) {
    for (const routes::BackendRef* ref : declaration->backends()) {
      if (ref->resource.empty()) continue;
      report
          .add(*ref->holder, ref->name,
               fmt::format("minke cannot send requests to the resource {}, so they get 503",
                           quote(ref->resource)))
          .fix =
          "name a Service, or give the object the class of a controller that knows this resource";
    }
  }
}

}  // namespace

extern const Rule kResourceBackend{
    .name = "resource-backend",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a backend is a resource, and minke serves only Services",
    .help =
        R"(A `resource` backend names an object that only some controller knows, such as a storage bucket.
Under minke the route keeps its place and answers 503.

Name a Service, of the type ExternalName if need be. Objects that another controller serves get
no such finding.)",
    .check_routing = check_resource_backend,
};

}  // namespace minke::lint
