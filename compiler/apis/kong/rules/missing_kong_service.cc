#include "compiler/apis/kong/objects.h"
#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_missing_kong_service(const Routing& routing, Report& report) {
  const Input& input = routing.input;
  const manifest::Manifests& objects = input.catalog.objects();
  const bool partial = objects.store.all<manifest::KongService>().empty() &&
                       objects.store.all<manifest::Service>().empty() && !input.catalog.is_whole();
  if (partial && input.purpose == Purpose::kLint) return;
  for (const routes::Declaration* declaration : routing.declarations) {
    if (!declaration->missing_holder) continue;
    const routes::Written& name = *declaration->missing_holder;
    const manifest::Object& route = *declaration->object;
    report
        .add(route, name,
             fmt::format(
                 "there is no KongService {} in the namespace {}, so this route is Unregistered",
                 quote(name.value), route.name_space))
        .notes = input.hints(manifest::KongService::kKind, route.name_space, name.value);
  }
}

}  // namespace

extern const Rule kMissingKongService{
    .name = "missing-kong-service",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "a KongRoute names a KongService that is not there",
    .help =
        R"(The route is Unregistered, and stays out of the table until the KongService appears in its
namespace. To `lint`, input with no KongService and no Service is partial, and gets no such
finding.)",
    .check_routing = check_missing_kong_service,
};

}  // namespace minke::lint
