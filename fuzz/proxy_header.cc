// Input: a connection's first bytes. The verdict does not depend on how they arrive, and a header
// that names addresses is one that a balancer could have written for them.
#include <arpa/inet.h>

#include "fuzz/harness/target.h"
#include "runtime/net/proxy_protocol.h"

namespace minke::fuzz {
namespace {

using net::ProxyHeader;
using enum ProxyHeader::Status;

bool same(const ProxyHeader& a, const ProxyHeader& b) {
  return a.status == b.status && a.size == b.size && a.source == b.source &&
         a.destination == b.destination;
}

void check_arrival(std::string_view input, const ProxyHeader& whole) {
  for (size_t size = 0; size < input.size(); ++size) {
    const ProxyHeader part = net::parse_proxy_header(input.substr(0, size));
    if (whole.status == kComplete) {
      require((part.status == kIncomplete) == (size < whole.size),
              "a header is complete with its last byte");
    }
    require(part.status == kIncomplete || same(part, whole), "later bytes change no verdict");
  }
}

net::Address address_in(std::string_view family, std::string_view ip, std::string_view port) {
  std::string bytes(family == "TCP4" ? 4 : 16, '\0');
  require(!ip.contains('\0') && ::inet_pton(family == "TCP4" ? AF_INET : AF_INET6,
                                            std::string(ip).c_str(), bytes.data()) == 1,
          "an address is of the stated family", ip);
  return {bytes, parse_integer<uint16_t>(port).value()};
}

void check_text(std::string_view line, const ProxyHeader& header) {
  require(line.size() <= 107 && line.ends_with("\r\n"), "a text header is one short line", line);
  const auto words = split(line.substr(0, line.size() - 2), ' ');
  if (!header.source)
    return require(words.at(1) == "UNKNOWN", "only UNKNOWN names no address", line);
  require(words.size() == 6 && header.source == address_in(words[1], words[2], words[4]) &&
              header.destination == address_in(words[1], words[3], words[5]),
          "the addresses are the written ones", line);
}

void check_binary(std::string_view bytes, const ProxyHeader& header) {
  const auto number = [&](size_t at) {
    return static_cast<uint16_t>(static_cast<uint8_t>(bytes.at(at)) * 256 +
                                 static_cast<uint8_t>(bytes.at(at + 1)));
  };
  require(bytes.size() == 16U + number(14), "a binary header has its stated length");
  const size_t width = number(12) == 0x2111 ? 4 : number(12) == 0x2121 ? 16 : 0;
  if (width == 0) return require(!header.source, "only proxied TCP names an address");
  require(header.source == net::Address(bytes.substr(16, width), number(16 + 2 * width)) &&
              header.destination ==
                  net::Address(bytes.substr(16 + width, width), number(18 + 2 * width)),
          "the addresses are the written ones");
}

}  // namespace

void check_input(std::string_view input) {
  const ProxyHeader header = net::parse_proxy_header(input);
  check_arrival(input, header);
  if (header.status != kComplete) return;
  require(header.size <= input.size(), "a header lies within what came");
  const std::string_view bytes = input.substr(0, header.size);
  return bytes.starts_with('P') ? check_text(bytes, header) : check_binary(bytes, header);
}

}  // namespace minke::fuzz
