#include "compiler/apis/gateway/rules/faults.h"

namespace minke::lint {
namespace {

void check_missing_grant(const Input& input, Report& report) {
  gateway::report_references(input, /*lacking_grants=*/true, report);
}

}  // namespace

extern const Rule kMissingGrant{
    .name = "missing-grant",
    .group = Group::kReference,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "a reference to another namespace has no ReferenceGrant",
    .help =
        R"(A backend, a mirror, a certificate or a CA in another namespace needs a ReferenceGrant there. One
grant must name both the referrer's kind and namespace under `from`, and the target's kind under `to`.

Without it, a backend's share of the requests gets 500, a mirror is dropped, and a listener does
not serve. If the input has neither the Gateway nor any Service or grant of the other namespace,
the grant is taken to be kept elsewhere.)",
    .check_input = check_missing_grant,
};

}  // namespace minke::lint
