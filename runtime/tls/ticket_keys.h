#pragma once

#include <array>
#include <deque>
#include <mutex>
#include <optional>

#include "runtime/identity/openssl.h"
#include "runtime/net/clock.h"

namespace minke::tls {

// The keys that seal session tickets. Whoever steals one can read the TLS 1.2 sessions that it
// sealed, so each seals for an hour, and is forgotten when its last tickets have expired.
class TicketKeys {
 public:
  static constexpr std::chrono::hours kRotation{1};
  static constexpr std::chrono::hours kTicketLifetime{2};

  // It must outlive the handshakes of `context`, whose app data it becomes.
  TicketKeys(SSL_CTX* context, net::Time now);

  // While other threads shake hands.
  void rotate_if_due(net::Time now);

 private:
  struct Key {
    ~Key() { OPENSSL_cleanse(this, sizeof *this); }

    std::array<unsigned char, 16> name;
    std::array<unsigned char, 32> cipher;
    std::array<unsigned char, 32> mac;
    net::Time made;
  };

  static int on_ticket(SSL* ssl, unsigned char* name, unsigned char* iv, EVP_CIPHER_CTX* cipher,
                       EVP_MAC_CTX* mac, int sealing);
  // The newest, if `name` is null.
  std::optional<Key> find(const unsigned char* name) const;

  mutable std::mutex mutex_;
  std::deque<Key> keys_;  // Newest first.
};

}  // namespace minke::tls
