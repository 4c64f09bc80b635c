#include "runtime/tls/ticket_keys.h"

#include <openssl/core_names.h>
#include <openssl/rand.h>

#include <algorithm>

namespace minke::tls {
namespace {

bool randomise(auto& bytes) { return RAND_priv_bytes(bytes.data(), bytes.size()) == 1; }

}  // namespace

TicketKeys::TicketKeys(SSL_CTX* context, net::Time now) {
  rotate_if_due(now);
  SSL_CTX_set_timeout(context, std::chrono::seconds(kTicketLifetime).count());
  SSL_CTX_set_app_data(context, this);
  SSL_CTX_set_tlsext_ticket_key_evp_cb(context, on_ticket);
}

void TicketKeys::rotate_if_due(net::Time now) {
  const std::scoped_lock lock(mutex_);
  while (!keys_.empty() && now >= keys_.back().made + kRotation + kTicketLifetime) keys_.pop_back();
  if (!keys_.empty() && now < keys_.front().made + kRotation) return;
  Key key{.made = now};
  if (randomise(key.name) && randomise(key.cipher) && randomise(key.mac)) keys_.push_front(key);
}

std::optional<TicketKeys::Key> TicketKeys::find(const unsigned char* name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(keys_, [&](const Key& key) {
    return name == nullptr || std::equal(key.name.begin(), key.name.end(), name);
  });
  return found == keys_.end() ? std::nullopt : std::optional(*found);
}

int TicketKeys::on_ticket(SSL* ssl, unsigned char* name, unsigned char* iv, EVP_CIPHER_CTX* cipher,
                          EVP_MAC_CTX* mac, int sealing) {
  enum Outcome { kError = -1, kNoTicket = 0, kSealed = 1, kOpenedAndToBeRenewed = 2 };
  const auto& self = *static_cast<const TicketKeys*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(ssl)));
  const std::optional<Key> key = self.find(sealing != 0 ? nullptr : name);
  if (!key) return kNoTicket;
  if (sealing != 0) {
    std::ranges::copy(key->name, name);
    if (RAND_bytes(iv, EVP_CIPHER_get_iv_length(EVP_aes_256_cbc())) != 1) return kError;
  }
  char digest[] = "SHA256";
  const OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 0), OSSL_PARAM_END};
  if (EVP_CipherInit_ex(cipher, EVP_aes_256_cbc(), nullptr, key->cipher.data(), iv, sealing) != 1 ||
      EVP_MAC_init(mac, key->mac.data(), key->mac.size(), parameters) != 1) {
    return kError;
  }
  return sealing != 0 ? kSealed : kOpenedAndToBeRenewed;
}

}  // namespace minke::tls
