// A plan is one render, worked out before any tool runs: the files that it needs, each checked to
// lie in the repository, and what cannot be had.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/objects/unread.h"
#include "compiler/repository/files.h"
#include "compiler/repository/tools.h"
#include "compiler/repository/value.h"

namespace minke::repository {

inline constexpr const char* kAddFetch = "remote: add --fetch";

struct Plan {
  Invocation invocation;
  Place declared;  // The kustomization, the Chart.yaml or the object that asks for it.
  std::set<fs::path> used;

  std::vector<SourcePtr> resources;            // Files of whole objects.
  std::vector<Place> editors;                  // Patches and values, with the one that wins first.
  std::map<std::string, SourcePtr> templates;  // By the name in Helm's "# Source:" comment.

  std::vector<Plan> charts;  // Those that a kustomization inflates.
  std::string output_name;   // Of such a chart: the kustomization's file for its output.

  std::vector<manifest::Unread> unread;  // Left out, so that the rest can be rendered.
  std::string problem;                   // Why nothing can be rendered, if so.
  Place problem_place;
  bool has_cycle = false;
  size_t staged_bytes = 0;

  // Equal for plans that give the same objects and leave the same unread.
  std::string key() const;

  // Whether a base or a chart was left out, and a way to say what else its objects depend on.
  bool is_partial() const;
  void depend_on(uint64_t hash);

  // Keeps the first.
  void refuse(std::string why, const Place& place);
  void stage(const std::string& name, std::string bytes);
  // False if the file cannot be read, which refuses the plan.
  bool stage_file(Files& files, const fs::path& file, const std::string& name);
};

// What planning may use. Without `tools`, nothing is downloaded.
struct Planning {
  Files& files;
  Tools* tools = nullptr;

  bool can_fetch() const { return tools != nullptr && tools->can_fetch(); }
  // Makes a download's files readable.
  Result<fs::path> admit(const Result<fs::path>& download) const;
};

// The kustomization's file in this folder. Empty if it has none.
fs::path kustomization_in(const fs::path& folder);

struct Kustomize {
  fs::path folder;  // With no kustomization, all the manifests under it are taken, as by Flux.
  Value additions;  // Fields for the kustomization. A list is added to its own.
};

Plan plan_kustomize(const Planning& planning, const Kustomize& request);

// kustomize on objects that are already rendered, as for a Flux post-renderer.
Plan plan_patches(const Planning& planning, const fs::path& folder, const std::string& objects,
                  const Value& additions);

struct Release {
  fs::path chart;
  std::string name;  // Empty: the chart's.
  std::string name_space;
  std::vector<fs::path> values_files;
  Value values;                    // They win over the files.
  std::vector<std::string> flags;  // Each is --NAME=VALUE, with a NAME of minke's choosing.
};

Plan plan_helm(const Planning& planning, const Release& release);

// Manifests that need no tool.
Plan plan_files(Files& files, const std::vector<fs::path>& paths);

}  // namespace minke::repository
