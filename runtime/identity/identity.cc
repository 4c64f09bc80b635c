#include "runtime/identity/identity.h"

#include <openssl/decoder.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <utility>

namespace minke::tls {
namespace {

using Kind = IdentityFault::Kind;

// Without this, OpenSSL would ask the terminal.
int no_password(char* /*space*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

Owner<BIO> reader_of(std::string_view text) {
  return Owner<BIO>(
      BIO_new_mem_buf(text.empty() ? "" : text.data(), static_cast<int>(text.size())));
}

// PEM_read_bio_PrivateKey sets a decoder up for each key, which takes OpenSSL 3.0 most of a
// millisecond. A gateway may have thousands.
class KeyReader {
 public:
  KeyReader() { OSSL_DECODER_CTX_set_pem_password_cb(decoder_.get(), no_password, nullptr); }

  // The first private key, whatever else stands before it.
  Owner<EVP_PKEY> read(std::string_view pem) {
    const size_t label = pem.find("PRIVATE KEY-----");
    const size_t start = label == pem.npos ? label : pem.rfind("-----BEGIN", label);
    if (start == pem.npos) return nullptr;
    OSSL_DECODER_from_bio(decoder_.get(), reader_of(pem.substr(start)).get());
    return Owner<EVP_PKEY>(std::exchange(decoded_, nullptr));
  }

 private:
  EVP_PKEY* decoded_ = nullptr;
  std::unique_ptr<OSSL_DECODER_CTX, decltype(&OSSL_DECODER_CTX_free)> decoder_{
      OSSL_DECODER_CTX_new_for_pkey(&decoded_, "PEM", nullptr, nullptr, EVP_PKEY_KEYPAIR, nullptr,
                                    nullptr),
      OSSL_DECODER_CTX_free};
};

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
    thread_local KeyReader keys;
    identity.key = keys.read(*key);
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
