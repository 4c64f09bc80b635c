// One reading of a cluster, for the commands that do not follow it.
#pragma once

#include <string>
#include <vector>

#include "compiler/cluster/kubectl.h"
#include "compiler/cluster/stored.h"

namespace minke::cluster {

// Sorted by key, and parsed.
using Snapshot = std::vector<Stored>;

// Fails unless every list could be read. The Services that an IngressPoint names in a namespace
// outside the scope are read too.
Result<Snapshot> take_snapshot(const Kubectl& kubectl, const Scope& scope);

manifest::Manifests to_manifests(const Snapshot& snapshot);

}  // namespace minke::cluster
