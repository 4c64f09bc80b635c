#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"
#include "compiler/routes/secrets.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

bool is_placeholder(const std::optional<std::string>& value) {
  if (!value) return true;
  const std::string_view text = trim(*value);
  return text.empty() || text.starts_with("ENC[") || text.starts_with('$') ||
         text.starts_with('<') || text.starts_with("{{");
}

std::string secret_fault(const SecretUse& use) {
  const manifest::Secret& secret = *use.secret;
  if (const std::string_view lacking = lacking_keys(secret); !lacking.empty()) {
    return !use.holder().type->is_standard
               ? ""
               : fmt::format("has no {}", lacking);  // That is tls-mode-mismatch.
  }
  const auto fault = routes::identity_fault(secret);
  if (!fault || (!secret.stored && is_placeholder(secret.certificate))) return "";
  switch (fault->kind) {
    case tls::IdentityFault::Kind::kNoCertificate:
      return "has a tls.crt that is no certificate in PEM";
    case tls::IdentityFault::Kind::kDamagedChain:
      return "has a damaged chain in tls.crt: " + fault->reason;
    case tls::IdentityFault::Kind::kNoKey:
      if (!secret.stored && is_placeholder(secret.key)) return "";
      return "has a tls.key that is no key in PEM, or has a password";
    case tls::IdentityFault::Kind::kKeyDiffers:
      return "";  // That is key-mismatch.
    case tls::IdentityFault::Kind::kRefused:
      return "has a chain that OpenSSL refuses to serve: " + fault->reason;
  }
  return "";
}

void check_unusable_secret(const Routing& routing, Report& report) {
  for (const SecretUse* use : first_uses(routing)) {
    const std::string fault = secret_fault(*use);
    if (!fault.empty()) report_secret(*use, fault, report);
  }
}

}  // namespace

extern const Rule kUnusableSecret{
    .name = "unusable-secret",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kServing,
    .summary = "the gateway would refuse a TLS Secret's certificate or key",
    .help =
        R"(A Secret for TLS holds the certificate chain as `tls.crt` and a key with no password as
`tls.key`, both in PEM. Under `data` they are in base64, once, and under `stringData` as they
are. OpenSSL also refuses a chain with a short key or a weak signature in it. This rule asks the
same code as `serve`.

In files, an empty value is taken for a placeholder, and gets no finding. Nor does one that SOPS has
encrypted, or one under `data` that is not base64, such as a variable to be filled in.)",
    .check_routing = check_unusable_secret,
};

}  // namespace minke::lint
