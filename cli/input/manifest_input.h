#pragma once

#include <string>
#include <vector>

#include "cli/core/command.h"
#include "compiler/manifest/manifests.h"

namespace minke::cli {

// Where manifests come from, and the flags that say so.
struct ManifestInput {
  std::vector<std::string> paths;  // The INPUT arguments, which each command declares itself.
  manifest::ReadOptions read_options;
  std::string onto;
  bool allow_empty = false;

  void declare(Flags& flags);
  void declare_onto(Flags& flags);

  // The INPUT alone. With no paths, it is a piped standard input.
  Result<manifest::Manifests> read_own() const;

  // The state that --onto names.
  Result<manifest::Manifests> read_base() const;

  // The INPUT, laid over that state if there is one.
  Result<manifest::Manifests> read() const;
};

}  // namespace minke::cli
