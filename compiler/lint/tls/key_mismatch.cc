#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"
#include "compiler/routes/secrets.h"

namespace minke::lint {
namespace {

void check_key_mismatch(const Routing& routing, Report& report) {
  for (const SecretUse* use : first_uses(routing)) {
    const auto fault = routes::identity_fault(*use->secret);
    if (!fault || fault->kind != tls::IdentityFault::Kind::kKeyDiffers) continue;
    Problem& problem = report_secret(*use, "has a key that does not fit its certificate", report);
    problem.fix = "renew both together, and put the host's own certificate first in tls.crt";
    // The routes are sound, and the gateway keeps the last pair that was.
    if (routing.input.purpose != Purpose::kLint) problem.severity = Severity::kWarning;
  }
}

}  // namespace

extern const Rule kKeyMismatch{
    .name = "key-mismatch",
    .group = Group::kTls,
    .severity = Severity::kError,
    .runs_in = RunsIn::kServing,
    .summary = "a Secret's key is not that of its certificate",
    .help =
        R"(No TLS handshake can succeed with this pair. Usually one half was renewed without the other, or
the chain in `tls.crt` does not start with the host's own certificate.

To `compile` and `sync` it is a warning, and the object's routes still serve.)",
    .check_routing = check_key_mismatch,
};

}  // namespace minke::lint
