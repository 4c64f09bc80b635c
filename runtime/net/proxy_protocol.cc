#include "runtime/net/proxy_protocol.h"

#include "runtime/base/text.h"

namespace minke::net {
namespace {

using enum ProxyHeader::Status;

constexpr std::string_view kTextSignature = "PROXY ";
constexpr std::string_view kBinarySignature("\r\n\r\n\0\r\nQUIT\n", 12);

std::optional<Address> text_address(std::string_view ip, std::string_view port, bool v6) {
  const auto number = parse_integer<uint16_t>(port);
  if (!number || ip.contains(':') != v6) return std::nullopt;
  return Address::parse(ip, *number);
}

ProxyHeader parse_text_header(std::string_view bytes) {
  constexpr size_t kLongest = 107;
  const size_t end = bytes.substr(0, kLongest).find('\n');
  if (end == bytes.npos) return {bytes.size() < kLongest ? kIncomplete : kInvalid};
  if (bytes[end - 1] != '\r') return {kInvalid};
  const auto words = split(bytes.substr(0, end - 1), ' ');
  if (words[1] == "UNKNOWN") return {kComplete, end + 1};
  if (words.size() != 6 || (words[1] != "TCP4" && words[1] != "TCP6")) return {kInvalid};
  const auto source = text_address(words[2], words[4], words[1] == "TCP6");
  const auto destination = text_address(words[3], words[5], words[1] == "TCP6");
  if (!source || !destination) return {kInvalid};
  return {kComplete, end + 1, *source, *destination};
}

ProxyHeader parse_binary_header(std::string_view bytes) {
  constexpr size_t kFixed = 16;
  constexpr uint8_t kLocal = 0x20, kProxy = 0x21;
  constexpr uint8_t kTcp4 = 0x11, kTcp6 = 0x21;
  if (bytes.size() < kFixed) return {kIncomplete};
  const auto byte = [&](size_t i) { return static_cast<uint8_t>(bytes[i]); };
  const auto number = [&](size_t i) { return static_cast<uint16_t>(byte(i) << 8 | byte(i + 1)); };
  const uint8_t command = byte(12);
  const uint8_t family = byte(13);
  if (command != kLocal && command != kProxy) return {kInvalid};
  const size_t size = kFixed + number(14);
  if (bytes.size() < size) return {kIncomplete};
  if (command == kLocal) return {kComplete, size};
  if (family >> 4 > 3 || (family & 0xf) > 2) return {kInvalid};
  if (family != kTcp4 && family != kTcp6) return {kComplete, size};
  const size_t width = family == kTcp4 ? 4 : 16;
  const size_t ports = kFixed + 2 * width;
  if (size < ports + 4) return {kInvalid};
  return {kComplete, size, Address(bytes.substr(kFixed, width), number(ports)),
          Address(bytes.substr(kFixed + width, width), number(ports + 2))};
}

}  // namespace

ProxyHeader parse_proxy_header(std::string_view bytes) {
  if (bytes.starts_with(kTextSignature)) return parse_text_header(bytes);
  if (bytes.starts_with(kBinarySignature)) return parse_binary_header(bytes);
  const bool may_become = kTextSignature.starts_with(bytes) || kBinarySignature.starts_with(bytes);
  return {may_become ? kIncomplete : kInvalid};
}

}  // namespace minke::net
