#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_missing_claim(const Routing& routing, Report& report) {
  const Input& input = routing.input;
  const manifest::Manifests& objects = input.catalog.objects();
  if (objects.store.all<manifest::Claim>().empty() && !objects.from_cluster &&
      input.purpose == Purpose::kLint)
    return;
  for (const routes::Declaration* declaration : routing.declarations) {
    const routes::Written& name = declaration->claim;
    if (name.value.empty() || input.catalog.claim(name.value) != nullptr) continue;
    report.add(*declaration->object, name, fmt::format("there is no Claim {}", quote(name.value)))
        .notes = input.hints(manifest::Claim::kKind, "", name.value);
  }
}

}  // namespace

extern const Rule kMissingClaim{
    .name = "missing-claim",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "an object joins a Claim that is not there",
    .help =
        R"(Only a gateway that is run with `--claim` and this name serves the object, and without the
Claim it has no address. To `lint`, files that hold no Claim at all are partial, and get no such
finding.)",
    .check_routing = check_missing_claim,
};

}  // namespace minke::lint
