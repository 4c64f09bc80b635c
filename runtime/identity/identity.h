// Which certificates and keys the gateway accepts. `lint` and `sync` ask the same code as `serve`.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/identity/openssl.h"

namespace minke::tls {

// A certificate, its chain and its key.
struct Identity {
  Owner<X509> leaf;
  Owner<STACK_OF(X509)> chain{sk_X509_new_null()};
  Owner<EVP_PKEY> key;
};

struct IdentityFault {
  enum class Kind : uint8_t { kNoCertificate, kDamagedChain, kNoKey, kKeyDiffers, kRefused };

  Kind kind = Kind::kNoCertificate;
  std::string reason;  // OpenSSL's own words, such as "ca key too small".
};

// Both texts are in PEM. It fails unless handshakes could use them. Without a key, only the
// certificates are judged.
std::expected<Identity, IdentityFault> read_identity(std::string_view certificates,
                                                     std::optional<std::string_view> key);

// A connection that presents `identity`, or null if OpenSSL refuses it.
Owner<SSL> new_connection(SSL_CTX* context, const Identity& identity);

// Whether one of its subject alternative names is `host`, or with `wildcards`, stands for it.
bool covers(X509& certificate, std::string_view host, bool wildcards = true);

}  // namespace minke::tls
