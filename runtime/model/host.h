// From a request's authority to the sets that are tried for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/model/enums.h"

namespace minke {

// The host in lower case, without its port and one trailing dot; nothing if `authority` is not
// valid. The result lies in `authority` or in `scratch`.
std::optional<std::string_view> normalize_host(std::string_view authority, std::string& scratch);

// A host pattern without its star.
constexpr std::string_view host_key(std::string_view pattern) {
  if (pattern.starts_with('*')) return pattern.substr(1);
  return pattern.ends_with('*') ? pattern.substr(0, pattern.size() - 1) : pattern;
}

// Whether the host is this name, or ends in what follows the star of "*.example.com".
constexpr bool is_within(std::string_view host, std::string_view pattern) {
  return pattern.empty() || host == pattern ||
         (pattern.starts_with('*') && host.ends_with(pattern.substr(1)));
}

// Calls try_set(kind, key) for each host pattern that `host` could match, in the order of trying,
// until one returns true. A key is a pattern without its star. The hostless set is the caller's.
template <typename TrySet>
bool try_host_patterns(std::string_view host, bool wide_wildcards, TrySet try_set) {
  if (try_set(HostKind::kExact, host)) return true;
  const size_t dot = host.find('.');
  if (dot == std::string_view::npos) return false;
  if (dot > 0 && try_set(HostKind::kOneLabel, host.substr(dot))) return true;
  if (!wide_wildcards) return false;
  constexpr size_t kLongestName = 253;
  for (size_t length = std::min(host.size() - 1, kLongestName); length > 1; --length) {
    const std::string_view suffix = host.substr(host.size() - length);
    const std::string_view prefix = host.substr(0, length);
    if (suffix.front() == '.' && try_set(HostKind::kSuffix, suffix)) return true;
    if (prefix.back() == '.' && try_set(HostKind::kPrefix, prefix)) return true;
  }
  return false;
}

}  // namespace minke
