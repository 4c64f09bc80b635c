#include "compiler/lint/tls/key_pair.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

namespace minke::lint {
namespace {

std::shared_ptr<BIO> open_text(std::string_view text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

// Without this, OpenSSL would ask at the terminal.
int no_password(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

std::time_t seconds_of(const ASN1_TIME* time) {
  std::tm parts{};
  ASN1_TIME_to_tm(time, &parts);
  return ::timegm(&parts);
}

}  // namespace

std::optional<KeyPair> KeyPair::read(std::string_view certificate) {
  KeyPair pair;
  pair.certificate_.reset(
      PEM_read_bio_X509(open_text(certificate).get(), nullptr, no_password, nullptr), X509_free);
  ERR_clear_error();
  return pair.certificate_ ? std::optional(std::move(pair)) : std::nullopt;
}

bool KeyPair::covers(const std::string& host) const {
  // No certificate lists this label, so only a wildcard covers it.
  const std::string name = host.starts_with('*') ? "any-0-label" + host.substr(1) : host;
  constexpr unsigned kAsClients =
      X509_CHECK_FLAG_NEVER_CHECK_SUBJECT | X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS;
  return X509_check_host(certificate_.get(), name.data(), name.size(), kAsClients, nullptr) == 1 ||
         X509_check_host(certificate_.get(), host.data(), host.size(), kAsClients, nullptr) == 1;
}

std::time_t KeyPair::valid_from() const {
  return seconds_of(X509_get0_notBefore(certificate_.get()));
}
std::time_t KeyPair::valid_until() const {
  return seconds_of(X509_get0_notAfter(certificate_.get()));
}

}  // namespace minke::lint
