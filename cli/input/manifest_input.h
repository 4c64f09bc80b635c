#pragma once

#include <string>
#include <vector>

#include "cli/core/command.h"
#include "compiler/cluster/kubectl.h"
#include "compiler/objects/manifests.h"

namespace minke::cli {

// Where manifests come from, and the flags that say so.
struct ManifestInput {
  std::vector<std::string> paths;  // The INPUT arguments, which each command declares itself.
  manifest::ReadOptions read_options;
  std::string onto;
  bool allow_empty = false;
  bool from_cluster = false;
  bool no_secrets = false;
  cluster::Kubectl kubectl;

  // The namespaces of -n. Of a cluster, only they are listed. Empty: all.
  using Namespaces = std::vector<std::string>;

  void declare(Flags& flags);
  void declare_onto(Flags& flags);

  // The INPUT alone. With no paths, it is the cluster, or else a piped standard input.
  Result<manifest::Manifests> read_own(const Namespaces& namespaces = {}) const;

  // The state that --onto names.
  Result<manifest::Manifests> read_base(const Namespaces& namespaces = {}) const;

  // The INPUT, laid over that state if there is one.
  Result<manifest::Manifests> read(const Namespaces& namespaces = {}) const;

  Result<manifest::Manifests> read_cluster(const Namespaces& namespaces) const;
};

}  // namespace minke::cli
