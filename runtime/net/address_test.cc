#include "runtime/net/address.h"

#include <catch2/catch.hpp>

#include "runtime/net/proxy_protocol.h"

namespace minke::net {
namespace {

Address ip(std::string_view text) { return Address::parse(text).value(); }

TEST_CASE("an address prints as it is written, and a mapped one as IPv4") {
  for (const char* text : {"0.0.0.0", "255.255.255.255", "10.0.9.100", "::1", "2001:db8::1"}) {
    CHECK(ip(text).ip() == text);
  }
  CHECK(ip("::ffff:10.1.2.3") == ip("10.1.2.3"));
  CHECK(ip("::1").with_port(80).to_string() == "[::1]:80");
  for (const char* text : {"", "1.2.3", "1.2.3.256", "127.1", "0x7f.0.0.1", "example.com"}) {
    CHECK(!Address::parse(text));
  }
}

TEST_CASE("local addresses are loopback, link-local and unspecified ones, however spelt") {
  for (const char* text : {"127.0.0.1", "127.255.0.9", "0.0.0.0", "0.1.2.3", "169.254.0.7", "::",
                           "::1", "fe80::1", "febf::1", "::ffff:127.0.0.1", "::ffff:169.254.1.1"}) {
    CHECK(ip(text).is_local());
  }
  for (const char* text : {"10.0.0.1", "126.0.0.1", "128.0.0.1", "169.253.0.1", "::2", "1::1",
                           "fec0::1", "fd00::1", "::ffff:10.0.0.1"}) {
    CHECK(!ip(text).is_local());
  }
}

TEST_CASE("a network holds the addresses that share its leading bits") {
  const auto holds = [](const char* network, const char* address) {
    return Network::parse(network).value().contains(ip(address));
  };
  CHECK(holds("172.16.0.0/12", "172.31.255.255"));
  CHECK(!holds("172.16.0.0/12", "172.32.0.0"));
  CHECK(holds("10.0.0.1", "::ffff:10.0.0.1"));
  CHECK(!holds("10.0.0.1", "10.0.0.2"));
  CHECK(holds("0.0.0.0/0", "192.0.2.1"));
  CHECK(!holds("0.0.0.0/0", "::1"));
  CHECK(holds("fc00::/7", "fd00::1"));
  for (const char* text : {"", "10.0.0.0/", "10.0.0.0/33", "::/129", "name/8"})
    CHECK(!Network::parse(text));
}

TEST_CASE("a PROXY header is incomplete until its last byte, and then names both ends") {
  using namespace std::string_literals;
  const std::string binary = "\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0d\1\2\3\4\5\6\7\x08\0\x09\1\0?"s;
  for (const std::string& text : {"PROXY TCP4 1.2.3.4 5.6.7.8 9 256\r\n"s, binary}) {
    for (size_t size = 0; size < text.size(); ++size) {
      CHECK(parse_proxy_header(text.substr(0, size)).status == ProxyHeader::Status::kIncomplete);
    }
    const ProxyHeader header = parse_proxy_header(text + "GET");
    CHECK(header.size == text.size());
    CHECK(header.source.to_string() == "1.2.3.4:9");
    CHECK(header.destination.to_string() == "5.6.7.8:256");
  }
}

TEST_CASE("a bad PROXY header is refused") {
  using namespace std::string_literals;
  const std::string signature = "\r\n\r\n\0\r\nQUIT\n"s;
  for (const std::string& text :
       {"G"s, "PROXY \r\n"s, "PROXY UNKNOWN\n"s, "PROXY TCP4 ::1 ::1 1 2\r\n"s,
        "PROXY TCP4 1.2.3.4 1.2.3.4 1 65536\r\n"s, "PROXY TCP4 1.2.3.4\0x 1.2.3.4 1 2\r\n"s,
        "PROXY " + std::string(101, 'x'), signature + "\x31\x11\0\0"s, signature + "\x21\x11\0\1x"s,
        signature + "\x21\x41\0\0"s}) {
    CHECK(parse_proxy_header(text).status == ProxyHeader::Status::kInvalid);
  }
}

}  // namespace
}  // namespace minke::net
