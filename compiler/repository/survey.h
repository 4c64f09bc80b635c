// What a repository's files say of its layout, before anything is rendered.
#pragma once

#include <set>
#include <vector>

#include "compiler/repository/deployment.h"

namespace minke::repository {

// Something that is an environment, or a part of one, unless a deployer turns out to take it.
struct Candidate {
  fs::path folder;      // It is named after this.
  std::string variant;  // For a chart, the name of its values file.
  fs::path anchor;      // The file that a render has used, if it has taken this.
  Seed seed;
  bool deploys = false;  // It holds a Flux Kustomization or an Application, or may make one.
};

struct Survey {
  std::vector<Candidate> candidates;
  std::vector<fs::path> free_files;   // In no kustomization and no chart.
  std::vector<fs::path> stray_files;  // Beside a kustomization that does not list them.
  std::set<fs::path> claimed;         // What the deployers in the files seem to take.
  std::set<std::string> chart_keys;   // At the top of any chart's values.yaml.
};

Survey survey(Files& files, const std::vector<fs::path>& found);

Seed kustomize_seed(Files& files, const fs::path& folder);
Seed helm_seed(Files& files, const Release& release);
Seed files_seed(Files& files, const fs::path& home, const std::vector<fs::path>& paths);

// By its name: whether a file makes its folder more than a folder of manifests.
bool marks_repository(const fs::path& file);

}  // namespace minke::repository
