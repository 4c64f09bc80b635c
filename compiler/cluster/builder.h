// Decides what changes in the mirror call for: nothing, new addresses, or a new build.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "compiler/cluster/new_addresses.h"

namespace minke::cluster {

// At most one of the two is set.
struct Update {
  std::shared_ptr<const driver::Build> build;  // It may be refused.
  NewAddresses addresses;                      // For the table of the last build.
};

class Builder {
 public:
  // It keeps the references.
  Builder(const Mirror& mirror, const driver::BuildOptions& options, bool reads_secrets)
      : mirror_(mirror), options_(options), reads_secrets_(reads_secrets) {}

  // Makes a change to this object count, though no route may use it.
  void depend_on(Dependency object) { always_used_.insert(std::move(object)); }

  Result<Update> apply(const Changes& changes);

  // About what the last build could not even read as an object.
  const std::vector<Finding>& unreadable() const { return unreadable_; }

 private:
  Result<Update> build();
  bool is_used(const Dependency& object);

  const Mirror& mirror_;
  const driver::BuildOptions& options_;
  const bool reads_secrets_;
  std::set<Dependency> always_used_;

  std::shared_ptr<const driver::Build> last_;  // Null if it failed.
  std::optional<std::set<Dependency>> used_;   // By last_. A change to a route need not know.
  std::vector<Finding> unreadable_;
};

}  // namespace minke::cluster
