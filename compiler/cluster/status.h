// The status of every object that one gateway answers for.
#pragma once

#include "compiler/driver/build.h"
#include "compiler/routes/status.h"

namespace minke::cluster {

using routes::ObjectStatus;

// It points into its Build.
struct StatusReport {
  std::vector<ObjectStatus> objects;  // Sorted by kind, namespace and name.

  // The build's, and those of invalid objects that have a status though no route uses them.
  std::vector<Finding> findings;
};

struct StatusOptions {
  bool is_written = true;       // Otherwise the report also has what other controllers would write.
  bool awaits_address = false;  // See StatusContext.
};

// It also points into `options`.
StatusReport report_status(const driver::Build& build, const driver::BuildOptions& options,
                           StatusOptions use);

}  // namespace minke::cluster
