// An API is a few kinds that belong together. Each has a folder under compiler/apis, and a line in
// driver/registry.cc.
#pragma once

#include <set>

#include "compiler/objects/kind.h"
#include "compiler/objects/need.h"
#include "compiler/routes/controller.h"
#include "compiler/routes/plan.h"
#include "compiler/routes/settings.h"
#include "compiler/routes/status.h"

namespace minke::routes {

struct Api {
  std::vector<manifest::Kind> kinds;
  std::vector<const lint::Rule*> rules;

  // Adds the status of each of its objects that this gateway answers for.
  void (*report_status)(const StatusContext&, std::vector<ObjectStatus>&) = nullptr;

  // If it is set, the API's objects are in no class's table, but in these. `all` are those of every
  // API. It heeds all of the selection, Selection::parent too. It fails for a parent that is absent
  // and cannot be assumed.
  Result<std::vector<TablePlan>> (*plan_tables)(const Catalog&, std::span<const Declaration> all,
                                                const Selection&) = nullptr;

  // The name and the controller of a table from an artifact, if it is one of those.
  std::optional<TablePlan> (*plan_of)(const Table&) = nullptr;

  // Adds what its objects set for this table, whichever API planned it. It may be null.
  void (*settings)(const Catalog&, const TablePlan&, const Table&, TableSettings&) = nullptr;

  // Adds what the first input sets for objects that neither input has, and so no table shows. diff
  // calls it with each side first. It may be null.
  void (*settings_beyond)(const Catalog&, const Catalog&, const Selection&, Settings&) = nullptr;

  // Adds what its objects refer to, which a snapshot of a cluster must then hold too.
  void (*add_needs)(const manifest::Store&, std::set<manifest::Need>&) = nullptr;

  // Why a cluster's object of this name is no Selection::parent that minke's gateway may serve.
  // Empty if it is one.
  std::string (*why_not_own)(const Catalog&, std::string_view parent) = nullptr;
};

// driver/registry.cc defines it.
std::span<const Api> apis();

// For a table from an artifact. diff pairs it with its manifests by the name.
TablePlan plan_of(const Table& table);

// Whether the object is served by its class, and not by the tables that its API plans.
bool is_served_by_class(const manifest::Object& object);

// For Kind::declare, from a function that takes the kind's own type.
template <typename T, auto kDeclare>
Declaration declare_as(const manifest::Object& object, const Catalog& catalog,
                       const Controller& controller) {
  return kDeclare(static_cast<const T&>(object), catalog, controller);
}

}  // namespace minke::routes
