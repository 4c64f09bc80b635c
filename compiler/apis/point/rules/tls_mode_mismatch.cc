#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"

namespace minke::lint {
namespace {

void check_tls_mode_mismatch(const Routing& routing, Report& report) {
  for (const SecretUse& use : routing.secrets()) {
    if (use.secret == nullptr || use.holder().kind != "IngressPoint" || use.holder().invalid)
      continue;
    const std::string_view lacking = lacking_keys(*use.secret);
    if (lacking.empty()) continue;
    Problem& problem = report.add(
        use.holder(), *use.name,
        fmt::format("tlsMode: Termination needs a certificate and its key, and {} has no {}",
                    title(*use.secret), lacking));
    problem.involved = {use.secret};
    problem.notes = {"see " + cite(*use.secret)};
  }
}

}  // namespace

extern const Rule kTlsModeMismatch{
    .name = "tls-mode-mismatch",
    .group = Group::kTls,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .summary = "an IngressPoint terminates TLS with a Secret that cannot",
    .help =
        R"(`tlsMode: Termination` needs a Secret that holds a certificate as `tls.crt` and its key as
`tls.key`. If the backend has the certificate, use `tlsMode: Passthrough` with `type: network`,
and name no Secret.)",
    .check_routing = check_tls_mode_mismatch,
};

}  // namespace minke::lint
