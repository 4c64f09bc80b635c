#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"

namespace minke::lint {
namespace {

void check_key_mismatch(const Gateway& gateway, Report& report) {
  for (const SecretUse* use : first_uses(gateway)) {
    const KeyPair* pair = gateway.input.key_pair(*use->secret);
    if (pair == nullptr || pair->key() != KeyPair::Key::kDiffers) continue;
    report_secret(*use, "has a key that does not fit its certificate", report).fix =
        "renew both together, and put the host's own certificate first in tls.crt";
  }
}

}  // namespace

extern const Rule kKeyMismatch{
    .name = "key-mismatch",
    .group = Group::kTls,
    .severity = Severity::kError,
    .reach = Reach::kLintOnly,
    .summary = "a Secret's key is not that of its certificate",
    .help =
        R"(No TLS handshake can succeed with this pair. Usually one half was renewed without the other, or
the chain in `tls.crt` does not start with the host's own certificate.)",
    .check_gateway = check_key_mismatch,
};

}  // namespace minke::lint
