#include "runtime/model/host.h"

#include <algorithm>
#include <array>

#include "runtime/base/text.h"

namespace minke {
namespace {

enum NameByte : uint8_t { kAllowed = 0, kCapital = 1, kForbidden = 2 };

// RFC 3986's reg-name, less the comma, which some backends take for two hosts.
constexpr auto kNameBytes = [] {
  std::array<uint8_t, 256> kinds{};
  for (int byte = 0; byte < 256; ++byte) {
    const char c = static_cast<char>(byte);
    const bool allowed = is_alnum(c) || std::string_view("-._~%!$&'()*+;=").contains(c);
    kinds[byte] = is_upper(c) ? kCapital : allowed ? kAllowed : kForbidden;
  }
  return kinds;
}();

bool is_bracketed_address(std::string_view host) {
  const auto in_address = [](char c) { return hex_value(c) >= 0 || c == ':' || c == '.'; };
  return host.size() > 2 && host.starts_with('[') && host.ends_with(']') &&
         std::ranges::all_of(host.substr(1, host.size() - 2), in_address);
}

}  // namespace

std::optional<std::string_view> normalize_host(std::string_view authority, std::string& scratch) {
  size_t digits_start = authority.size();
  while (digits_start > 0 && is_digit(authority[digits_start - 1])) --digits_start;
  const bool has_port = digits_start > 0 && authority[digits_start - 1] == ':';
  std::string_view host = has_port ? authority.substr(0, digits_start - 1) : authority;

  uint8_t seen = kAllowed;
  for (const char c : host) seen |= kNameBytes[static_cast<uint8_t>(c)];
  if ((seen & kForbidden) != 0 && !is_bracketed_address(host)) return std::nullopt;
  if (host.ends_with('.')) host.remove_suffix(1);
  if ((seen & kCapital) == 0) return host;
  scratch = host;
  for (char& c : scratch) c = to_lower(c);
  return scratch;
}

}  // namespace minke
