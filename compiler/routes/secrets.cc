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

}  // namespace minke::routes
