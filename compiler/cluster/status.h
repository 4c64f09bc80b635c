// What each object's status should be. `minke status` prints it, and `minke sync` writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/driver/build.h"
#include "runtime/base/json_fwd.h"

namespace minke::cluster {

struct KongStatus {
  std::string id;
  std::string service_id;  // Of a route's KongService, if that exists.
  std::string url;
  std::optional<int64_t> created_at;
  uint64_t compiled = 0;  // A hash of the compiled result, without pods' addresses.
};

struct ObjectStatus {
  const manifest::Object* object = nullptr;
  std::string problem;  // Why it is not served. Empty if it is.
  std::optional<KongStatus> kong;
};

// The objects that this gateway answers for, and what is wrong with them. Points into its Build.
struct StatusReport {
  std::vector<ObjectStatus> objects;  // Sorted by kind, namespace and name.
  // The build's, and those of KongServices that no route uses.
  std::vector<Finding> findings;
};

StatusReport report_status(const driver::Build& build, const driver::BuildOptions& options);

// The members of `status` that minke owns, but for updatedAt. One that should be absent is null. An
// address is an IP address or a name, perhaps with a port. With none, no address is ours to set.
Json status_fields(const ObjectStatus& status, std::span<const std::string> addresses);

}  // namespace minke::cluster
