#include "runtime/tls/client.h"

#include <openssl/x509v3.h>

#include <algorithm>
#include <tuple>

#include "runtime/base/log.h"
#include "runtime/identity/identity.h"
#include "runtime/tls/tls_channel.h"
#include "runtime/tls/trust_store.h"

namespace minke::tls {
namespace {

constexpr std::chrono::seconds kBetweenWarnings{60};

bool has_uri(const X509& certificate, std::string_view uri) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> names(
      static_cast<GENERAL_NAMES*>(
          X509_get_ext_d2i(&certificate, NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  for (int i = 0; i < sk_GENERAL_NAME_num(names.get()); ++i) {
    const GENERAL_NAME& name = *sk_GENERAL_NAME_value(names.get(), i);
    if (name.type != GEN_URI) continue;
    const ASN1_STRING* const text = name.d.uniformResourceIdentifier;
    if (uri == std::string_view(reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
                                ASN1_STRING_length(text))) {
      return true;
    }
  }
  return false;
}

bool has_wanted_name(X509& certificate, const Client::Settings& settings) {
  if (settings.alternative_names.empty()) return covers(certificate, settings.server_name);
  return std::ranges::any_of(settings.alternative_names, [&](const std::string& name) {
    return name.contains(':') ? has_uri(certificate, name) : covers(certificate, name);
  });
}

// A connection's app data is its Client.
int verify_backend(X509_STORE_CTX* job, void* /*data*/) {
  if (X509_verify_cert(job) != 1) return 0;
  const auto* const ssl =
      static_cast<SSL*>(X509_STORE_CTX_get_ex_data(job, SSL_get_ex_data_X509_STORE_CTX_idx()));
  const auto& client = *static_cast<const Client*>(SSL_get_app_data(ssl));
  if (has_wanted_name(*X509_STORE_CTX_get0_cert(job), client.settings())) return 1;
  X509_STORE_CTX_set_error(job, X509_V_ERR_HOSTNAME_MISMATCH);
  return 0;
}

// It trusts nobody: each connection brings its own authorities.
SSL_CTX* client_context() {
  static SSL_CTX* const kContext = [] {
    SSL_CTX* const context = SSL_CTX_new(TLS_client_method());
    if (context == nullptr) throw std::bad_alloc();
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context,
                        SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION | SSL_OP_NO_TICKET);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_NO_AUTO_CHAIN);
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_cert_verify_callback(context, verify_backend, nullptr);
    return context;
  }();
  return kContext;
}

bool set_offer(SSL* ssl, Offer offer) {
  if (offer == Offer::kNothing) return true;
  const std::string_view list = offer == Offer::kHttp2 ? "\x02h2" : "\x08http/1.1";
  return SSL_set_alpn_protos(ssl, reinterpret_cast<const unsigned char*>(list.data()),
                             list.size()) == 0;
}

}  // namespace

bool Client::Settings::operator<(const Settings& other) const {
  const auto key = [](const Settings& one) {
    return std::tie(one.server_name, one.alternative_names, one.authorities, one.needs_certificate,
                    one.certificate);
  };
  return key(*this) < key(other);
}

net::ChannelPtr Client::connect(net::Loop& loop, net::ChannelPtr socket, Offer offer) const {
  Owner<SSL> ssl = settings_.certificate ? new_connection(client_context(), *settings_.certificate)
                                         : Owner<SSL>(SSL_new(client_context()));
  if (!ssl || SSL_set_app_data(ssl.get(), const_cast<Client*>(this)) != 1 ||
      SSL_set1_verify_cert_store(ssl.get(), settings_.authorities->store.get()) != 1 ||
      SSL_set_tlsext_host_name(ssl.get(), settings_.server_name.c_str()) != 1 ||
      !set_offer(ssl.get(), offer)) {
    warn_of_failure(take_error());
    socket->close();
    return nullptr;
  }
  SSL_set_connect_state(ssl.get());
  // The callback keeps this object alive for verify_backend, too.
  return make_tls_channel(
      loop, std::move(socket), std::move(ssl),
      [self = shared_from_this()](std::string_view reason) { self->warn_of_failure(reason); });
}

void Client::warn_of_failure(std::string_view reason) const {
  const net::Time now = net::Clock::now();
  net::Time due = next_warning_;
  if (now < due || !next_warning_.compare_exchange_strong(due, now + kBetweenWarnings)) return;
  log::warning("TLS to the backend {} failed: {}", settings_.server_name, reason);
}

}  // namespace minke::tls
