// The two sides of a comparison, environment by environment.
#pragma once

#include <string>
#include <vector>

#include "cli/input/git_revision.h"
#include "cli/input/manifest_input.h"

namespace minke::cli {

struct ComparedInputs {
  std::string environment;            // Empty if neither side has environments.
  manifest::Manifests before, after;  // Empty if the side lacks it, or it is sure to be the same.
};

struct Comparison {
  const ManifestInput& before;
  const ManifestInput& after;
  std::string base;            // If set, `before` is read from this git revision.
  bool skips_the_same = true;  // False if equal objects may still give different tables.
};

Result<std::vector<ComparedInputs>> read_compared(const Comparison& comparison);

// Enters `revision`, and gives `input` as it is there.
Result<ManifestInput> enter_revision(GitRevision& revision, const std::string& name,
                                     ManifestInput input);

}  // namespace minke::cli
