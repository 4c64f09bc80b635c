#include "runtime/tls/client_hello.h"

#include <catch2/catch.hpp>

#include "runtime/base/limits.h"
#include "runtime/identity/openssl.h"

namespace minke::tls {
namespace {

using enum ClientHello::Status;

std::string hello_from_openssl(const char* name) {
  const Owner<SSL_CTX> context(SSL_CTX_new(TLS_client_method()));
  const Owner<SSL> ssl(SSL_new(context.get()));
  SSL_set_bio(ssl.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (name != nullptr) SSL_set_tlsext_host_name(ssl.get(), name);
  SSL_connect(ssl.get());
  char* bytes = nullptr;
  const size_t size = BIO_get_mem_data(SSL_get_wbio(ssl.get()), &bytes);
  return {bytes, size};
}

TEST_CASE("the name is known at the last byte of the hello, and not before") {
  const std::string hello = hello_from_openssl("Shop.Example.com.");
  for (size_t size = 0; size < hello.size(); ++size) {
    REQUIRE(parse_client_hello(hello.substr(0, size)).status == kIncomplete);
  }
  CHECK(parse_client_hello(hello + "early data").server_name == "shop.example.com");
}

TEST_CASE("a hello may have no name") {
  const ClientHello hello = parse_client_hello(hello_from_openssl(nullptr));
  CHECK(hello.status == kComplete);
  CHECK(hello.server_name.empty());
}

TEST_CASE("lengths that do not fit, other protocols and endless hellos are refused") {
  std::string hello = hello_from_openssl("example.com");
  hello[hello.find("example.com") - 1] = 99;
  CHECK(parse_client_hello(hello).status == kInvalid);
  CHECK(parse_client_hello("GET /").status == kInvalid);
  CHECK(parse_client_hello({"\x16\3\1\0\0", 5}).status == kInvalid);
  const std::string endless = "\x16\3\1\xff\xff\1" + std::string(kMaxClientHelloBytes, '\xff');
  CHECK(parse_client_hello(endless).status == kInvalid);
}

}  // namespace
}  // namespace minke::tls
