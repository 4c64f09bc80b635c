// The passes from manifests to one table, in order. Every command but lint starts here.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/severities.h"
#include "compiler/routes/build_table.h"
#include "compiler/routes/selection.h"

namespace minke::driver {

struct BuildOptions {
  routes::Selection selection;
  routes::TableOptions table;
  routes::WithoutOwnClass without_own_class = routes::WithoutOwnClass::kTakeOnlyClass;
  bool to_serve = false;  // For compile and sync: what minke's proxy cannot do is then an error.
  bool skip_invalid = false;  // Close a bad object's routes, and go on.
  Severities severities;      // Here they only silence warnings and notes: an error stays one.
};

struct Build {
  std::unique_ptr<const routes::Catalog> catalog;
  std::vector<routes::Declaration> declarations;
  std::vector<const routes::Declaration*> selected;  // The table's origins, in order.
  routes::Closures closures;

  std::vector<Finding> findings;   // Only those that concern this table, sorted.
  std::vector<std::string> notes;  // What selection left out.
  bool refused = false;            // There is an error, and so no table.
  Table table;
};

// Fails if the selection is not clear.
Result<Build> build(manifest::Manifests manifests, const BuildOptions& options);

}  // namespace minke::driver
