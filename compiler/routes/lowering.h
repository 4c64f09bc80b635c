// What a controller gets to build its table from, and the parts of that work that several share.
#pragma once

#include "compiler/routes/build_table.h"
#include "compiler/routes/table_parts.h"

namespace minke::routes {

struct Lowering {
  const std::vector<const Declaration*>& declarations;  // Number N is the table's origin N.
  const Catalog& catalog;
  const TableOptions& options;
  const Closures& closures;
  Table& table;
  TableParts& parts;
  std::vector<Takeover>& takeovers;  // The rules that are left out to protect older namespaces.

  // Null unless the object is closed.
  const Closure* closure_of(const Declaration& declaration) const {
    const auto found = closures.find(declaration.object);
    return found != closures.end() ? &found->second : nullptr;
  }
};

// Adds every path, default backend, certificate and stream as its object declares it, in the order
// of the controller. The `taken_names` are left out.
void add_as_declared(Lowering& lowering, const TakenNames* taken_names = nullptr);

// Adds only the certificates.
void add_certificates(Lowering& lowering);

}  // namespace minke::routes
