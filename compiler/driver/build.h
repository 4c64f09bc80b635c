// The passes from manifests to tables, in order. Every command but lint starts here.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/driver/severities.h"
#include "compiler/routes/build_table.h"
#include "compiler/routes/plan.h"
#include "compiler/routes/selection.h"

namespace minke::driver {

// What chose TableOptions::controller. By default it serves only minke's own classes.
enum class ProfileFrom : uint8_t {
  kDefault,
  kSettings,  // It also serves the classes that the selection names.
  kFlag,      // It serves every class.
};

struct BuildOptions {
  routes::Selection selection;
  routes::TableOptions table;
  routes::WithoutOwnClass without_own_class = routes::WithoutOwnClass::kTakeOnlyClass;
  ProfileFrom profile = ProfileFrom::kDefault;
  std::map<std::string, std::string> controllers;  // By class, a name for controller_named().

  // For diff: the objects of the other side, and that every error only closes what it concerns.
  const routes::Catalog* other_version = nullptr;
  bool goes_on = false;

  bool to_serve = false;  // For compile and sync: what minke's proxy cannot do is then an error.
  bool skip_invalid = false;  // Close a bad object's routes, and go on.
  // With no parent named and no class's object to serve, a lone parent is meant.
  bool takes_only_parent = false;
  Severities severities;  // Here they only silence warnings and notes: an error stays one.
};

// An input's objects, and what the routing objects among them ask for.
struct Declared {
  std::unique_ptr<const routes::Catalog> catalog;
  std::vector<routes::Declaration> declarations;
};

struct Build {
  std::shared_ptr<const Declared> input;
  const routes::Catalog* catalog = nullptr;  // The input's.
  routes::TablePlan plan;                    // Without its declarations, which are `selected`.
  std::vector<const routes::Declaration*> selected;  // The table's origins, in order.
  routes::Closures closures;

  std::vector<Finding> findings;               // Only those that concern this table, sorted.
  std::vector<std::string> notes;              // What selection left out.
  std::set<const manifest::Object*> left_out;  // By the controller.
  bool refused = false;                        // There is an error, and so no table.
  Table table;
};

std::shared_ptr<const Declared> declare(manifest::Manifests manifests, const BuildOptions& options);

// Every table of the input, each as its own controller reads it.
Result<std::vector<Build>> build_each(const std::shared_ptr<const Declared>& input,
                                      const BuildOptions& options);

// The one table that minke's gateway would serve: that of Selection::parent, or else of a class.
// Fails if the selection is not clear.
Result<Build> build(manifest::Manifests manifests, const BuildOptions& options);

}  // namespace minke::driver
