#include "compiler/routes/hosts.h"

#include <algorithm>

#include "runtime/base/host_port.h"
#include "runtime/base/text.h"
#include "runtime/model/host.h"

namespace minke::routes {
namespace {

bool excludes(const HostOwners::Ownership& entry, std::string_view name_space) {
  return std::ranges::count(entry.second, name_space) == 0;
}

}  // namespace

std::string canonical_host(std::string_view host) {
  std::string scratch;
  return std::string(normalize_host(trim(host), scratch).value_or(host));
}

std::string wildcard_for(std::string_view host) {
  return "*" + std::string(host.substr(std::min(host.find('.'), host.size())));
}

HostKind wide_host_kind(std::string_view host) {
  if (host.starts_with("*.")) return HostKind::kSuffix;
  return host.ends_with(".*") ? HostKind::kPrefix : HostKind::kExact;
}

Result<> HostOwners::add(std::string_view assignment) {
  const std::vector<std::string_view> sides = split(assignment, '=');
  const auto malformed = fail("\"{}\" is not HOST=NAMESPACE[,NAMESPACE...]", assignment);
  if (sides.size() != 2 || sides[0].empty()) return malformed;
  const std::string host = canonical_host(sides[0]);
  std::string_view name = host;
  if (wide_host_kind(host) == HostKind::kSuffix) name.remove_prefix(2);
  if (wide_host_kind(host) == HostKind::kPrefix) name.remove_suffix(2);
  if (!parse_host_port(name, 0)) return malformed;
  for (const std::string_view name_space : split(sides[1], ',')) {
    if (trim(name_space).empty()) return malformed;
    owners_[host].emplace_back(trim(name_space));
  }
  return {};
}

bool HostOwners::names_both(std::string_view host, std::string_view one,
                            std::string_view other) const {
  if (owners_.empty()) return false;
  const std::string name = canonical_host(host);
  auto found = owners_.find(name);
  if (found == owners_.end()) found = owners_.find(wildcard_for(name));
  return found != owners_.end() && !excludes(*found, one) && !excludes(*found, other);
}

const HostOwners::Ownership* HostOwners::objection(std::string_view host,
                                                   std::string_view name_space) const {
  if (owners_.empty()) return nullptr;
  const std::string name = canonical_host(host);
  std::string wildcard = wildcard_for(name);
  for (const std::string& key : {name, wildcard}) {
    if (const auto found = owners_.find(key); found != owners_.end())
      return excludes(*found, name_space) ? &*found : nullptr;
  }
  if (wide_host_kind(name) != HostKind::kPrefix) return nullptr;
  // shop.example.* matches a host of every wildcard that starts with "*.example.", and may be
  // tried before it.
  wildcard.pop_back();
  for (auto at = owners_.lower_bound(wildcard);
       at != owners_.end() && at->first.starts_with(wildcard); ++at) {
    if (excludes(*at, name_space)) return &*at;
  }
  return nullptr;
}

}  // namespace minke::routes
