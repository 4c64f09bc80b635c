// Input: a connection's first bytes. The verdict does not depend on how they arrive, and whenever
// OpenSSL reads a hello from them, we read one with the same name.
#include "runtime/tls/client_hello.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <memory>

#include "fuzz/harness/target.h"

namespace minke::fuzz {
namespace {

using enum tls::ClientHello::Status;

// Stops the handshake once OpenSSL has checked the hello's extensions.
int note_name(SSL* ssl, int* /*alert*/, void* /*argument*/) {
  const char* name = SSL_get_servername(ssl, TLSEXT_NAMETYPE_host_name);
  *static_cast<std::optional<std::string>*>(SSL_get_app_data(ssl)) = name != nullptr ? name : "";
  return SSL_TLSEXT_ERR_ALERT_FATAL;
}

std::optional<std::string> name_for_openssl(std::string_view bytes) {
  static const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> kContext(
      SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_tlsext_servername_callback(kContext.get(), note_name);
  const std::unique_ptr<SSL, decltype(&SSL_free)> ssl(SSL_new(kContext.get()), SSL_free);
  std::optional<std::string> name;
  SSL_set_app_data(ssl.get(), &name);
  SSL_set_bio(ssl.get(), BIO_new_mem_buf(bytes.data(), bytes.size()), BIO_new(BIO_s_null()));
  SSL_accept(ssl.get());
  ERR_clear_error();
  return name;
}

void check_arrival(std::string_view input, const tls::ClientHello& whole) {
  for (size_t size = 0; size < input.size(); size += 1 + size / 16) {
    const tls::ClientHello part = tls::parse_client_hello(input.substr(0, size));
    require(part.status == kIncomplete ||
                (part.status == whole.status && part.server_name == whole.server_name),
            "later bytes change no verdict");
  }
}

// OpenSSL also passes over empty records and early alerts, which no client sends.
bool has_only_handshake_records(std::string_view bytes) {
  while (bytes.size() >= 5) {
    const size_t size = static_cast<uint8_t>(bytes[3]) * 256 + static_cast<uint8_t>(bytes[4]);
    if (bytes[0] != SSL3_RT_HANDSHAKE || size == 0) return false;
    bytes.remove_prefix(std::min(5 + size, bytes.size()));
  }
  return true;
}

}  // namespace

void check_input(std::string_view input) {
  const tls::ClientHello hello = tls::parse_client_hello(input);
  check_arrival(input, hello);
  auto expected = input.empty() ? std::nullopt : name_for_openssl(input);
  if (!expected || (hello.status == kInvalid && !has_only_handshake_records(input))) return;
  if (expected->ends_with('.')) expected->pop_back();
  require(hello.status == kComplete, "we read every hello that OpenSSL reads");
  require(hello.server_name == to_lower(*expected), "we read the name that OpenSSL reads",
          hello.server_name);
}

}  // namespace minke::fuzz
