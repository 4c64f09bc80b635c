// Namespaces may share a host, but none may take what an older object of another one has. Age is
// the creation time, which the API server sets and no tenant can choose.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/routes/catalog.h"
#include "compiler/routes/declaration.h"
#include "compiler/routes/hosts.h"

namespace minke::routes {

// A rule that is left out of the table.
struct Takeover {
  enum class Of : uint8_t { kPath, kCertificate, kStream };

  Of of = Of::kPath;
  const Declaration* younger = nullptr;
  Written rule;
  const Declaration* older = nullptr;
  Written older_rule;
  std::string host;    // Or the port of a TCP stream.
  bool proven = true;  // False if the younger object's paths were too costly to compare.
};

// Removes each route that would win requests of an older namespace's route without being the more
// specific. The sets are in order, and `origins` gives the declaration of each origin.
std::vector<Takeover> leave_out_taken_paths(std::vector<Set>& sets,
                                            const std::vector<const Declaration*>& origins,
                                            const HostOwners& owners);

// The TLS names and TCP ports that objects may not have, because an older namespace uses them.
class TakenNames {
 public:
  TakenNames(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
             const HostOwners& owners);

  bool bars(const Declaration& declaration, std::string_view name) const {
    return !barred_.empty() && barred_.contains({&declaration, canonical_host(name)});
  }
  const std::vector<Takeover>& takeovers() const { return takeovers_; }

 private:
  std::vector<Takeover> takeovers_;
  std::set<std::pair<const Declaration*, std::string>> barred_;
};

// The hosts that a tls entry is for: its own, or else its object's.
std::vector<const Written*> hosts_of(const TlsRule& rule, const Declaration& declaration);

}  // namespace minke::routes
