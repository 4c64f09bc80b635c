#pragma once

#include <optional>

#include "cli/input/manifest_input.h"
#include "cli/render/unread.h"
#include "compiler/driver/build.h"

namespace minke::cli {

// The input of a command that needs one table. An empty optional from these functions means that
// the input has errors, which have been printed: exit with kExitFound.
struct TableInput {
  ManifestInput manifests;
  driver::BuildOptions options;
  bool allow_cross_namespace = false;  // In a cluster or a dump. In files it is always allowed.

  void declare(Flags& flags);

  // Prints the findings and notes on standard error.
  Result<std::optional<driver::Build>> build(manifest::Manifests from) const;
  Result<std::optional<driver::Build>> build() const;

  // The same, but a lone INPUT may also be an artifact.
  Result<std::optional<Table>> load() const;
  bool is_artifact() const;

  // Calls `use` with the table of each environment that has routes. False if one has errors.
  using TableUser = std::function<void(const std::string& environment, const Table&)>;
  Result<bool> load_each(const TableUser& use, UnreadList& unread) const;

  // A flag on the command line that shapes a table, which an artifact cannot take. Or empty.
  std::string shaping_flag;
};

}  // namespace minke::cli
