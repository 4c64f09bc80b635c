#include "runtime/identity/identity.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace minke::tls {
namespace {

using Kind = IdentityFault::Kind;

// Without this, OpenSSL would ask the terminal.
int no_password(char* /*space*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Owner<BIO> reader_of(std::string_view text) {
  return Owner<BIO>(
      BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

std::unexpected<IdentityFault> fault(Kind kind) {
  return std::unexpected(IdentityFault{kind, take_error()});
}

}  // namespace

std::expected<Identity, IdentityFault> read_identity(std::string_view certificates,
                                                     std::optional<std::string_view> key) {
  Identity identity;
  const Owner<BIO> reader = reader_of(certificates);
  const auto next = [&] { return PEM_read_bio_X509(reader.get(), nullptr, no_password, nullptr); };
  identity.leaf.reset(next());
  if (!identity.leaf) return fault(Kind::kNoCertificate);
  while (X509* issuer = next()) sk_X509_push(identity.chain.get(), issuer);
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE)
    return fault(Kind::kDamagedChain);
  if (key) {
    identity.key.reset(
        PEM_read_bio_PrivateKey(reader_of(*key).get(), nullptr, no_password, nullptr));
    if (!identity.key) return fault(Kind::kNoKey);
    if (X509_check_private_key(identity.leaf.get(), identity.key.get()) != 1)
      return fault(Kind::kKeyDiffers);
  }
  // This is where OpenSSL's security level refuses a short key or a weak signature in the chain.
  static SSL_CTX* const kContext = SSL_CTX_new(TLS_server_method());
  if (!new_connection(kContext, identity)) return fault(Kind::kRefused);
  ERR_clear_error();
  return identity;
}

Owner<SSL> new_connection(SSL_CTX* context, const Identity& identity) {
  Owner<SSL> ssl(SSL_new(context));
  if (!ssl) return nullptr;
  const int result = SSL_use_cert_and_key(ssl.get(), identity.leaf.get(), identity.key.get(),
                                          identity.chain.get(), 1);
  return result == 1 ? std::move(ssl) : nullptr;
}

bool covers(X509& certificate, std::string_view host, bool wildcards) {
  // OpenSSL would take a leading dot for "any name below".
  if (host.empty() || host.front() == '.') return false;
  const unsigned flags =
      X509_CHECK_FLAG_NEVER_CHECK_SUBJECT |
      (wildcards ? X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS : X509_CHECK_FLAG_NO_WILDCARDS);
  return X509_check_host(&certificate, host.data(), host.size(), flags, nullptr) == 1;
}

}  // namespace minke::tls
