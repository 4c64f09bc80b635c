// A part is what one render, or one group of plain files, brings to an environment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/diag/finding.h"
#include "compiler/repository/plan.h"

namespace minke::repository {

// An object that asks for a render, or that one refers to: a source, a ConfigMap or a Secret.
struct Object {
  Value value;
  Place place;
  std::string kind, name_space, name;

  std::string id() const { return kind + "/" + name_space + "/" + name; }
  bool is_deployer() const;
};

struct Part {
  std::string id;    // The same in every revision. It starts with that of the part that asked.
  std::string noun;  // "kustomization", "chart", "HelmRelease"
  std::string name;
  std::string cluster;     // Empty for the one that the environment is named after.
  std::string name_space;  // For objects that name none. Empty: the user's default.

  fs::path home;               // Where the environment was found.
  std::string repository_url;  // What Flux or Argo CD calls the repository, if that is known.
  size_t depth = 0;

  Plan plan;
  std::vector<Value> patches;              // Kustomizations to apply to the output, in turn.
  Value post_build;                        // Flux's, which is still to be applied.
  std::string own_cluster, own_namespace;  // Of the object that has that postBuild.
  bool is_guess = false;                   // minke may lack values that the real deployment has.
  std::vector<SourcePtr> named_files;      // From the command line.

  std::string output;
  std::vector<Object> objects;
  bool reads_as_written = false;  // It has no tool, or that is missing.
  bool failed = false;
  std::optional<Finding> failure;

  // A part for what `deployer`, one of this part's objects, asks for.
  Part child(const Object& deployer) const;

  // Says that something about this part is not known.
  manifest::Unread as_unread(manifest::Unread::Role role, std::string reason, uint64_t hash) const;
  // Records that.
  manifest::Unread& add_unread(manifest::Unread::Role role, std::string reason, uint64_t hash);
  // The same for all of it.
  void give_up(const std::string& reason, const std::string& detail, uint64_t hash);
};

// Runs the part's tool. A failure is recorded in the part.
void render(Part& part, const Planning& planning);

// Sets the part's objects from its output, or its files.
void find_objects(Part& part);

std::vector<Object> objects_in(const SourcePtr& source);

// A quick test that is never wrong when it says no.
bool may_hold_deployer(std::string_view text);

}  // namespace minke::repository
