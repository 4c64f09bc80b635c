// Tells manifests from the files that a tool makes them of.
#pragma once

#include <string>
#include <vector>

#include "compiler/objects/manifests.h"

namespace minke::manifest {

// Under the templates/ of a chart, with a {{ }} in it.
bool is_chart_template(const Source& source);

// Whether a {{ }} is the likely cause of one of these errors. A template need not be in a chart.
bool fails_as_template(const Source& source, const std::vector<Finding>& findings);

Unrendered as_helm_template(const std::shared_ptr<const Source>& source);

bool is_kustomization(const std::string& path);

struct KustomizePatches {
  std::vector<std::string> files;  // As canonical paths.
  Span inline_patch;               // The first that is written in the kustomization itself.
};

KustomizePatches find_patches(const Source& kustomization);

}  // namespace minke::manifest
