// sync's shortcut for the commonest change, a pod that comes or goes.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/cluster/mirror.h"
#include "compiler/driver/build.h"

namespace minke::cluster {

// What some backends of a table now have in place of their endpoints.
using NewAddresses = std::map<BackendId, std::vector<HostPort>>;

// The addresses in `mirror` for the backends that lead to the `changed` objects. Nothing if a new
// build could differ from `build` in anything else: in a route, a finding or a status.
std::optional<NewAddresses> find_new_addresses(const driver::Build& build,
                                               const routes::BackendOptions& options,
                                               const Mirror& mirror,
                                               std::span<const Dependency> changed);

}  // namespace minke::cluster
