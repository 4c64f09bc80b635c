#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_cross_namespace_reference(const Routing& routing, Report& report) {
  if (routing.controller.semantics->has_listeners) return;  // Grants decide there.
  const bool followed = routing.options.allow_cross_namespace;
  if (followed && routing.input.purpose != Purpose::kLint) return;
  for (const BackendUse& use : routing.backends()) {
    if (use.ref->name_space == use.holder().name_space || !use.holder().type->vendor.empty())
      continue;
    Problem& problem = report.add(use.holder(), use.ref->name,
                                  fmt::format("the Service {} is in another namespace, {}",
                                              quote(use.ref->name.value), use.ref->name_space));
    problem.notes = {"minke sync follows this reference only with --allow-cross-namespace"};
    if (!followed) problem.severity = Severity::kWarning;
  }
}

}  // namespace

extern const Rule kCrossNamespaceReference{
    .name = "cross-namespace-reference",
    .group = Group::kReference,
    .severity = Severity::kNote,
    .runs_in = RunsIn::kServing,
    .summary = "a backend is a Service of another namespace",
    .help =
        R"(An IngressPoint may name a Service of any namespace, and so publish one that its owners meant
to keep private. `compile` follows the reference. `sync` does so only with
`--allow-cross-namespace`, and without it the route answers 503.)",
    .check_routing = check_cross_namespace_reference,
};

}  // namespace minke::lint
