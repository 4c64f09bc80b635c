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

// A report that is not to be written also has what other controllers would write.
StatusReport report_status(const driver::Build& build, const driver::BuildOptions& options,
                           bool is_written = true);

}  // namespace minke::cluster
