#include "runtime/tls/context.h"

#include <openssl/sha.h>

#include "runtime/base/file.h"
#include "runtime/identity/identity.h"
#include "runtime/tls/ticket_keys.h"
#include "runtime/tls/tls_channel.h"
#include "runtime/tls/trust_store.h"

namespace minke::tls {

struct Context::Handle {
  explicit Handle(SSL_CTX* made) : context(made), ticket_keys(made, net::Clock::now()) {}

  Owner<SSL_CTX> context;
  TicketKeys ticket_keys;
};

namespace {

constexpr size_t kMaxPemBytes = 1 << 20;  // The most that a Secret holds.

// OpenSSL does not compare names, but it passes over a session from another id context.
bool bind_sessions_to(const Welcome& welcome, SSL* ssl) {
  const std::string scope = fmt::format("{} {} {}", welcome.clients.authorities != nullptr,
                                        welcome.port, welcome.server_name);
  unsigned char digest[SHA256_DIGEST_LENGTH];
  return SHA256(reinterpret_cast<const unsigned char*>(scope.data()), scope.size(), digest) !=
             nullptr &&
         SSL_set_session_id_context(ssl, digest, sizeof digest) == 1;
}

// The names help a browser to choose a certificate. Too many would not fit into the request.
void name_authorities(const Authorities& authorities, SSL* ssl) {
  constexpr int kMostNameBytes = 16 << 10;
  int bytes = 0;
  for (const Owner<X509>& authority : authorities.certificates) {
    bytes += i2d_X509_NAME(X509_get_subject_name(authority.get()), nullptr);
    if (bytes > kMostNameBytes) return;
  }
  for (const Owner<X509>& authority : authorities.certificates)
    SSL_add_client_CA(ssl, authority.get());
}

// A resumed session shows no certificate, and renewed tickets would outlast its expiry. So these
// sessions get no ticket, and no place in the cache.
bool ask_for_certificate(const ClientCheck& check, SSL* ssl) {
  SSL_set_options(ssl, SSL_OP_NO_TICKET);
  SSL_set_num_tickets(ssl, 0);
  SSL_set_not_resumable_session_callback(ssl, [](SSL*, int) { return 1; });
  if (check.is_optional) {
    SSL_set_verify(ssl, SSL_VERIFY_PEER, [](int, X509_STORE_CTX*) { return 1; });
  } else {
    SSL_set_verify(ssl, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  }
  name_authorities(*check.authorities, ssl);
  return SSL_set1_verify_cert_store(ssl, check.authorities->store.get()) == 1;
}

// A connection that is to speak HTTP has app data.
int choose_protocol(SSL* ssl, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* offered, unsigned offered_size, void* /*data*/) {
  static constexpr unsigned char kOurs[] = "\x02h2\x08http/1.1\x08http/1.0";
  if (SSL_get_app_data(ssl) == nullptr) return SSL_TLSEXT_ERR_NOACK;
  const int result = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size, kOurs,
                                           sizeof kOurs - 1, offered, offered_size);
  return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

}  // namespace

std::chrono::system_clock::time_point expiry_of(const Identity& identity) {
  using std::chrono::system_clock;
  tm utc{};
  ASN1_TIME_to_tm(X509_get0_notAfter(identity.leaf.get()), &utc);
  // "Never" is written as the year 9999, which is past the end of this clock.
  return system_clock::from_time_t(
      std::min(timegm(&utc), system_clock::to_time_t(system_clock::time_point::max())));
}

std::vector<const Identity*> best_for(std::span<const IdentityPtr> all, std::string_view name) {
  enum Fit : uint8_t { kExact, kWildcard, kAny };
  std::vector<const Identity*> best;
  for (const Fit fit : {kExact, kWildcard, kAny}) {
    for (const IdentityPtr& one : all) {
      if (fit == kAny || all.size() == 1 || covers(*one->leaf, name, fit == kWildcard))
        best.push_back(one.get());
    }
    if (!best.empty()) break;
  }
  return best;
}

std::shared_ptr<ClientProof> proof_from(const net::Channel& channel, const ClientCheck& check) {
  const SSL* const ssl = &connection_of(channel);
  Owner<X509> leaf(SSL_get1_peer_certificate(ssl));
  if (!leaf) return nullptr;
  auto proof = std::make_shared<ClientProof>();
  proof->leaf = std::move(leaf);
  if (auto* const chain = SSL_get_peer_cert_chain(ssl))
    proof->chain.reset(X509_chain_up_ref(chain));
  proof->security_level = SSL_get_security_level(ssl);
  proof->judged_by = check.authorities;
  proof->is_valid = SSL_get_verify_result(ssl) == X509_V_OK;
  return proof;
}

Result<Context> Context::create() {
  SSL_CTX* const context = SSL_CTX_new(TLS_server_method());
  if (context == nullptr) return fail("cannot set up TLS: {}", take_error());
  Context result;
  result.handle_ = std::make_shared<Handle>(context);
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE+AESGCM:ECDHE+CHACHA20");  // As HTTP/2 requires.
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_num_tickets(context, 1);         // Each resumption brings a new one.
  SSL_CTX_sess_set_cache_size(context, 4096);  // For the few clients that take no tickets.
  SSL_CTX_set_alpn_select_cb(context, choose_protocol, nullptr);
  // RFC 6066 has a server acknowledge a name that it used.
  constexpr auto kAcknowledge = +[](SSL*, int*, void*) { return SSL_TLSEXT_ERR_OK; };
  SSL_CTX_set_tlsext_servername_callback(context, kAcknowledge);
  return result;
}

void Context::rotate_ticket_keys() { handle_->ticket_keys.rotate_if_due(net::Clock::now()); }

Result<IdentityPtr> Context::load(const std::string& certificate_path,
                                  const std::string& key_path) {
  const auto certificates = read_file(certificate_path, kMaxPemBytes);
  if (!certificates) return fail(certificates);
  auto key = read_file(key_path, kMaxPemBytes);
  if (!key) return fail(key);
  auto identity = read_identity(*certificates, *key);
  OPENSSL_cleanse(key->data(), key->size());
  if (identity) return std::make_shared<const Identity>(std::move(*identity));
  const auto& [kind, reason] = identity.error();
  switch (kind) {
    case IdentityFault::Kind::kNoCertificate:
      return fail("{} holds no PEM certificate: {}", certificate_path, reason);
    case IdentityFault::Kind::kDamagedChain:
      return fail("{} holds a damaged chain: {}", certificate_path, reason);
    case IdentityFault::Kind::kNoKey:
      return fail("{} holds no unencrypted PEM private key", key_path);
    default:
      return fail("cannot use {} with the key in {}: {}", certificate_path, key_path, reason);
  }
}

net::ChannelPtr Context::accept(net::Loop& loop, net::ChannelPtr socket,
                                const Welcome& welcome) const {
  Owner<SSL> ssl = new_connection(handle_->context.get(), *welcome.identities.front());
  // load() has ruled out every other cause.
  if (!ssl || !bind_sessions_to(welcome, ssl.get()) ||
      (welcome.clients.authorities && !ask_for_certificate(welcome.clients, ssl.get()))) {
    throw std::bad_alloc();
  }
  for (const Identity* other : welcome.identities.subspan(1)) {
    // This fails, and changes nothing, if there is already a key of that type.
    SSL_use_cert_and_key(ssl.get(), other->leaf.get(), other->key.get(), other->chain.get(), 0);
    ERR_clear_error();
  }
  if (welcome.alpn == Alpn::kHttp) SSL_set_app_data(ssl.get(), ssl.get());
  SSL_set_accept_state(ssl.get());
  return make_tls_channel(loop, std::move(socket), std::move(ssl));
}

}  // namespace minke::tls
