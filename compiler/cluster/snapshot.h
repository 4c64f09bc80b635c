// One reading of a cluster, for the commands that do not follow it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/stored.h"
#include "compiler/cluster/vendor_kinds.h"

namespace minke::cluster {

struct Snapshot {
  std::vector<Stored> objects;  // Sorted by key, and parsed.
  bool secrets_listed = false;
  std::string warning;  // Of settings that this user may not read.
  std::shared_ptr<VendorKinds> vendor_kinds = std::make_shared<VendorKinds>();  // For the keys.

  size_t size() const { return objects.size(); }
};

// Fails unless every list could be read, but for a controller's settings that are forbidden. What
// the objects name in a namespace outside the scope is read too, and so is what the objects in
// `laid_over` need.
Result<Snapshot> take_snapshot(const Kubectl& kubectl, const Scope& scope,
                               const manifest::Store& laid_over = {});

manifest::Manifests to_manifests(const Snapshot& snapshot);

}  // namespace minke::cluster
