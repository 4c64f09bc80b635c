#include "compiler/routes/secrets.h"

#include "runtime/base/hash.h"
#include "runtime/base/memo.h"

namespace minke::routes {

// Reading a key takes about a millisecond, and sync asks about every Secret in every build.
std::optional<tls::IdentityFault> identity_fault(const manifest::Secret& secret) {
  static Memo<std::optional<tls::IdentityFault>> memo(4 << 20);
  const auto view = [](const std::optional<std::string>& text) {
    return text ? std::string_view(*text) : "";
  };
  const std::string_view certificates = view(secret.certificate);
  std::optional<std::string_view> key;
  if (secret.key || secret.annotation(kKeyRemovedKey) == nullptr) key = view(secret.key);
  return memo.get(fingerprint(certificates) + (key ? fingerprint(*key) : ""), [&] {
    const auto identity = tls::read_identity(certificates, key);
    return identity ? std::nullopt : std::optional(identity.error());
  });
}

bool is_servable(const manifest::Secret* secret) {
  return secret != nullptr && !identity_fault(*secret);
}

std::string certificates_in(std::string_view pem) {
  constexpr std::string_view kBegin = "-----BEGIN CERTIFICATE-----",
                             kEnd = "-----END CERTIFICATE-----";
  std::string kept;
  for (size_t begin; (begin = pem.find(kBegin)) != std::string_view::npos;) {
    const size_t end = pem.find("-----", begin + kBegin.size());
    if (end == std::string_view::npos) break;
    if (pem.substr(end).starts_with(kEnd))
      kept.append(pem.substr(begin, end - begin)).append(kEnd).append("\n");
    pem.remove_prefix(end);
  }
  return kept;
}

}  // namespace minke::routes
