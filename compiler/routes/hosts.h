// Hosts as rules write them, and who may write them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/result.h"
#include "runtime/model/enums.h"

namespace minke::routes {

// As requests spell it. Only an invalid object's host changes, and it should still hold its place.
std::string canonical_host(std::string_view host);

// The wildcard of one label that covers a host: "*.example.com" for "shop.example.com".
std::string wildcard_for(std::string_view host);

// To Kong and to nginx's aliases, a star at either end stands for any number of labels.
HostKind wide_host_kind(std::string_view host);

// --host-owner: the namespaces that may have rules and certificates for a host.
class HostOwners {
 public:
  // A host and its owners.
  using Ownership = std::pair<const std::string, std::vector<std::string>>;

  // "HOST=NAMESPACE[,NAMESPACE...]"
  Result<> add(std::string_view assignment);

  // The entry that keeps the host from the namespace, or null. One for the host itself beats its
  // wildcard's.
  const Ownership* objection(std::string_view host, std::string_view name_space) const;
  bool allows(std::string_view host, std::string_view name_space) const {
    return objection(host, name_space) == nullptr;
  }

  // Whether the host's entry names both namespaces, which then trust each other with it.
  bool names_both(std::string_view host, std::string_view one, std::string_view other) const;

 private:
  std::map<std::string, std::vector<std::string>> owners_;
};

}  // namespace minke::routes
