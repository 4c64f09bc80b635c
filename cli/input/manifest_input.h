#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/core/command.h"
#include "compiler/cluster/kubectl.h"
#include "compiler/objects/manifests.h"
#include "compiler/repository/repository.h"

namespace minke::cli {

// Where manifests come from, and the flags that say so.
struct ManifestInput {
  std::vector<std::string> paths;  // The INPUT arguments, which each command declares itself.
  manifest::ReadOptions read_options;
  std::string onto;
  bool allow_empty = false;
  bool from_cluster = false;
  bool no_secrets = false;
  bool no_gateway_api = false;
  cluster::Kubectl kubectl;
  repository::RepositoryOptions repository;
  repository::Variables given_variables;  // On the command line, which wins over .minke.yaml.
  repository::ToolOptions tool_options;
  std::shared_ptr<repository::Tools> tools;  // Copies share it, and so what it has rendered.
  bool is_served = false;                    // A stand-in or a failed render will not do.
  bool keeps_text = false;

  // The namespaces of -n. Of a cluster, only they are listed. Empty: all.
  using Namespaces = std::vector<std::string>;

  void declare(Flags& flags);
  void declare_files(Flags& flags);  // The same, without the flags for a cluster.
  void declare_onto(Flags& flags);

  repository::ReadMode mode() const;

  // The INPUT, not yet rendered. With no paths, it is the cluster, or else a piped standard input.
  Result<repository::Repository> open(const Namespaces& namespaces = {}) const;

  // Those that --env leaves, rendered.
  Result<std::vector<repository::Environment>> environments(
      const Namespaces& namespaces = {}) const;

  bool wants(const std::string& environment) const;
  // Fails if --env names none of these.
  Result<> check_wanted(const std::vector<std::string>& names) const;

  // The INPUT alone, of which only one environment may have routes.
  Result<manifest::Manifests> read_own(const Namespaces& namespaces = {}) const;

  // The state that --onto names.
  Result<manifest::Manifests> read_base(const manifest::Manifests& own,
                                        const Namespaces& namespaces = {}) const;

  // The INPUT, laid over that state if there is one.
  Result<manifest::Manifests> read(const Namespaces& namespaces = {}) const;

  Result<manifest::Manifests> read_cluster(const Namespaces& namespaces,
                                           const manifest::Store& laid_over = {}) const;
};

}  // namespace minke::cli
