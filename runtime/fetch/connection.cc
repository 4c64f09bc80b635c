#include "runtime/fetch/connection.h"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>

#include "runtime/base/text.h"
#include "runtime/net/socket.h"

namespace minke::fetch {
namespace {

constexpr int kGiveUpCheckMs = 50;
constexpr size_t kPieceBytes = 64 << 10;

std::string openssl_reason() {
  const unsigned long error = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(error);
  return reason != nullptr ? reason : errno != 0 ? errno_text() : "the connection was closed";
}

}  // namespace

Result<Trust> load_trust(const std::string& ca_file) {
  Trust trust(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  if (!trust) return fail("cannot start TLS: {}", openssl_reason());
  SSL_CTX_set_verify(trust.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_min_proto_version(trust.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(trust.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  const int loaded = ca_file.empty() ? SSL_CTX_set_default_verify_paths(trust.get())
                                     : SSL_CTX_load_verify_file(trust.get(), ca_file.c_str());
  if (loaded != 1) return fail("cannot read the certificates in {}: {}", ca_file, openssl_reason());
  return trust;
}

Result<Trust> blind_trust() {
  Result<Trust> trust = load_trust();
  if (trust) SSL_CTX_set_verify(trust->get(), SSL_VERIFY_NONE, nullptr);
  return trust;
}

void Connection::FreeTls::operator()(SSL* tls) const { SSL_free(tls); }

Result<> Connection::connect(const HostPort& server) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(server.host.c_str(), nullptr, &hints, &first); error != 0) {
    return fail("cannot resolve {}: {}", server.host, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(first, freeaddrinfo);
  Result<> connected;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    connected = connect_to(net::Address::from(each->ai_addr).with_port(server.port));
    if (connected) break;
  }
  return connected;
}

Result<> Connection::connect_to(const net::Address& address) {
  socket_ = net::dial(address);
  if (!socket_) return fail("{}", errno_text());
  if (const auto ready = wait_for(POLLOUT); !ready) return fail(ready);
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  if (error == 0) return {};
  errno = error;
  return fail("{}", errno_text());
}

Result<> Connection::start_tls(const Trust& trust, const std::string& host) {
  tls_.reset(SSL_new(trust.get()));
  // SSL_set1_host takes an address too, but SNI does not.
  if (!tls_ || SSL_set_fd(tls_.get(), socket_.get()) != 1 ||
      SSL_set1_host(tls_.get(), host.c_str()) != 1 ||
      (!is_ip_address(host) && SSL_set_tlsext_host_name(tls_.get(), host.c_str()) != 1)) {
    return fail("cannot start TLS: {}", openssl_reason());
  }
  const auto done = persist(POLLIN, [&] { return SSL_connect(tls_.get()); });
  if (const long verdict = SSL_get_verify_result(tls_.get());
      verdict != X509_V_OK && SSL_get_verify_mode(tls_.get()) != SSL_VERIFY_NONE) {
    return fail("its certificate is refused: {}", X509_verify_cert_error_string(verdict));
  }
  if (!done) return fail(done);
  if (*done == 0) return fail("the connection was closed");
  return {};
}

Result<> Connection::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), kPieceBytes);
    const auto sent = persist(POLLOUT, [&]() -> ssize_t {
      return tls_ ? SSL_write(tls_.get(), bytes.data(), size)
                  : send(socket_.get(), bytes.data(), size, MSG_NOSIGNAL);
    });
    if (!sent) return fail(sent);
    if (*sent == 0) return fail("the connection was closed");
    bytes.remove_prefix(*sent);
  }
  return {};
}

Result<bool> Connection::read(std::string& into) {
  char piece[kPieceBytes];
  const auto count = persist(POLLIN, [&]() -> ssize_t {
    return tls_ ? SSL_read(tls_.get(), piece, sizeof piece)
                : recv(socket_.get(), piece, sizeof piece, 0);
  });
  if (!count) return fail(count);
  into.append(piece, *count);
  return *count > 0;
}

Result<> Connection::wait_for(short events) const {
  for (pollfd watched{.fd = socket_.get(), .events = events}; !give_up_();) {
    if (poll(&watched, 1, kGiveUpCheckMs) > 0) return {};
  }
  return fail("timed out");
}

Result<size_t> Connection::persist(short events, const std::function<ssize_t()>& call) const {
  while (!give_up_()) {
    errno = 0;
    const ssize_t result = call();
    if (result > 0) return result;
    if (tls_ ? SSL_get_error(tls_.get(), result) == SSL_ERROR_ZERO_RETURN : result == 0) return 0;
    if (!tls_ && errno != EAGAIN && errno != EINTR) return fail("{}", errno_text());
    if (const auto ready = tls_ ? after_tls_failure(result) : wait_for(events); !ready)
      return fail(ready);
  }
  return fail("timed out");
}

Result<> Connection::after_tls_failure(int result) const {
  const int error = SSL_get_error(tls_.get(), result);
  if (error == SSL_ERROR_WANT_READ) return wait_for(POLLIN);
  if (error == SSL_ERROR_WANT_WRITE) return wait_for(POLLOUT);
  return fail("TLS failed: {}", openssl_reason());
}

}  // namespace minke::fetch
