#include "runtime/identity/identity.h"

#include <openssl/pem.h>

#include <catch2/catch.hpp>

namespace minke::tls {
namespace {

template <typename Write>
std::string text_of(Write write) {
  const Owner<BIO> out(BIO_new(BIO_s_mem()));
  REQUIRE(write(out.get()) == 1);
  char* start = nullptr;
  const long size = BIO_get_mem_data(out.get(), &start);
  return {start, static_cast<size_t>(size)};
}

struct Pair {
  explicit Pair(EVP_PKEY* made) : key(made) {
    const Owner<X509> leaf(X509_new());
    X509_gmtime_adj(X509_getm_notBefore(leaf.get()), 0);
    X509_gmtime_adj(X509_getm_notAfter(leaf.get()), 60);
    X509_set_pubkey(leaf.get(), made);
    X509_sign(leaf.get(), made, EVP_PKEY_is_a(made, "ED25519") == 1 ? nullptr : EVP_sha256());
    certificate = text_of([&](BIO* out) { return PEM_write_bio_X509(out, leaf.get()); });
  }

  std::string written(decltype(&PEM_write_bio_PrivateKey) write, const EVP_CIPHER* cipher) const {
    std::string password = "password";
    return text_of([&](BIO* out) {
      return write(out, key.get(), cipher, nullptr, 0, nullptr, password.data());
    });
  }

  Owner<EVP_PKEY> key;
  std::string certificate;
};

// One decoder reads them all, so nothing of one key may carry over to the next.
TEST_CASE("keys of every type and form are read in turn, between bad ones") {
  using Kind = IdentityFault::Kind;
  const Pair pairs[] = {Pair(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")),
                        Pair(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", size_t{2048})),
                        Pair(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519")),
                        Pair(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-384"))};
  std::string previous;
  for (const Pair& pair : pairs) {
    const auto fault_with = [&](const std::string& key) -> std::optional<Kind> {
      const auto identity = read_identity(pair.certificate, key);
      return identity ? std::nullopt : std::optional(identity.error().kind);
    };
    if (!previous.empty()) CHECK(fault_with(previous) == Kind::kKeyDiffers);
    for (const auto write : {PEM_write_bio_PrivateKey, PEM_write_bio_PrivateKey_traditional}) {
      if (write != PEM_write_bio_PrivateKey && EVP_PKEY_is_a(pair.key.get(), "ED25519") == 1) break;
      const std::string key = previous = pair.written(write, nullptr);
      CHECK(!fault_with(key));
      CHECK(fault_with(pair.written(write, EVP_aes_128_cbc())) == Kind::kNoKey);
      CHECK(!fault_with("\xef\xbb\xbf" + key + pair.certificate));
      CHECK(fault_with(key.substr(0, key.size() / 2)) == Kind::kNoKey);
      CHECK(!fault_with("A comment.\r\n" + pair.certificate + key));
      CHECK(fault_with(pair.certificate) == Kind::kNoKey);
    }
  }
}

}  // namespace
}  // namespace minke::tls
