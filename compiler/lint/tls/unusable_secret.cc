#include "compiler/lint/rule.h"
#include "compiler/lint/tls/secrets.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

bool is_placeholder(const std::optional<std::string>& value) {
  if (!value) return true;
  const std::string_view text = trim(*value);
  return text.empty() || text.starts_with("ENC[") || text.starts_with('$') ||
         text.starts_with('<') || text.starts_with("{{");
}

std::string secret_fault(const Input& input, const SecretUse& use) {
  const manifest::Secret& secret = *use.secret;
  if (const std::string_view lacking = lacking_keys(secret); !lacking.empty()) {
    return use.holder().kind == "IngressPoint"
               ? ""
               : fmt::format("has no {}", lacking);  // That is tls-mode-mismatch.
  }
  if (is_placeholder(secret.certificate)) return "";
  const KeyPair* pair = input.key_pair(secret);
  if (pair == nullptr) return "has a tls.crt that is no certificate in PEM";
  const bool unreadable = pair->key() == KeyPair::Key::kUnreadable && !is_placeholder(secret.key);
  return unreadable ? "has a tls.key that is no key in PEM, or has a password" : "";
}

void check_unusable_secret(const Gateway& gateway, Report& report) {
  for (const SecretUse* use : first_uses(gateway)) {
    const std::string fault = secret_fault(gateway.input, *use);
    if (!fault.empty()) report_secret(*use, fault, report);
  }
}

}  // namespace

extern const Rule kUnusableSecret{
    .name = "unusable-secret",
    .group = Group::kTls,
    .severity = Severity::kWarning,
    .reach = Reach::kLintOnly,
    .summary = "a TLS Secret lacks its certificate or key, or they are not PEM",
    .help =
        R"(A Secret for TLS holds the certificate chain as `tls.crt` and a key with no password as
`tls.key`, both in PEM. Under `data` they are in base64, once, and under `stringData` as they
are.

An empty value is taken for a placeholder, and gets no finding. Nor does one that SOPS has
encrypted, or one under `data` that is not base64, such as a variable to be filled in.)",
    .check_gateway = check_unusable_secret,
};

}  // namespace minke::lint
