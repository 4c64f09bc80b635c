#include "compiler/lint/rule.h"

namespace minke::lint {
namespace {

void check_certificate_host_mismatch(const Routing& routing, Report& report) {
  for (const SecretUse& use : routing.secrets()) {
    const KeyPair* pair = use.secret != nullptr ? routing.input.key_pair(*use.secret) : nullptr;
    if (pair == nullptr) continue;
    for (const routes::Written* host : use.hosts) {
      // Other controllers use the Secret of an entry with no hosts only where it fits.
      if (!routing.is_ours(*use.declaration) && host->path.starts_with("spec.rules")) continue;
      if (host->value.empty() || pair->covers(host->value)) continue;
      Problem& problem = report.add(
          use.holder(), *host,
          fmt::format("the certificate of {} does not cover {}", title(*use.secret), host->value));
      problem.involved = {use.secret};
      problem.notes = {
          fmt::format("no subject alternative name in {} matches it", cite(*use.secret))};
      if (routing.controller.semantics->has_listeners)
        problem.fix = "issue the certificate for this name too, or change the listener's hostname";
    }
  }
}

}  // namespace

extern const Rule kCertificateHostMismatch{
    .name = "certificate-host-mismatch",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "the certificate does not cover a host that it serves",
    .help =
        R"(Clients refuse a certificate unless one of its subject alternative names matches the host. They
do not look at the common name. `*.example.com` covers exactly one label, so neither
`example.com` nor `a.b.example.com`.)",
    .check_routing = check_certificate_host_mismatch,
};

}  // namespace minke::lint
