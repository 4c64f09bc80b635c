// The passes of `minke lint`, from manifests to findings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/build.h"

namespace minke::driver {

struct Review {
  std::vector<Finding> findings;  // Sorted, and with the repository's own severities.
  size_t suppressed = 0;
  size_t selected = 0;  // Routing objects.
  size_t left_out = 0;
  size_t routes = 0;  // Of those that are selected.

  // What was reviewed. No finding points into it.
  std::unique_ptr<const routes::Catalog> catalog;
  std::vector<routes::Declaration> declarations;
};

// With a `base`, the input is laid over it, and only what involves the input is reported.
// `input_words` name the same input to `minke explain`, for the line "try:".
Result<Review> review(manifest::Manifests input, std::optional<manifest::Manifests> base,
                      const BuildOptions& options, const std::string& input_words);

}  // namespace minke::driver
