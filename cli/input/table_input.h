#pragma once

#include <optional>

#include "cli/input/manifest_input.h"
#include "cli/render/unread.h"
#include "compiler/driver/build.h"

namespace minke::cli {

using Tables = std::vector<driver::Build>;

// Prints a table's findings and notes on standard error, but for those that have been printed.
void report_findings(const driver::Build& build);

// The input of a command that needs tables.
struct TableInput {
  ManifestInput manifests;
  driver::BuildOptions options;
  bool allow_cross_namespace = false;  // In a cluster or a dump. In files it is always allowed.

  void declare(Flags& flags);

  // The one table that minke would serve. Empty if the input has errors, which this prints.
  Result<std::optional<driver::Build>> build(manifest::Manifests from) const;
  Result<std::optional<driver::Build>> build() const;

  // Every table, as its own controller reads it. The caller reports their findings.

  Result<Tables> build_each(const std::shared_ptr<const driver::Declared>& input) const;
  // The same, but a lone INPUT may also be an artifact.
  Result<Tables> load() const;
  bool is_artifact() const;

  // Calls `use` with the tables of each environment that has routes. False if one did not render.
  using TableUser = std::function<void(const std::string& environment, const Tables&)>;
  Result<bool> load_each(const TableUser& use, UnreadList& unread) const;

  // A flag on the command line that shapes a table, which an artifact cannot take. Or empty.
  std::string shaping_flag;
};

}  // namespace minke::cli
