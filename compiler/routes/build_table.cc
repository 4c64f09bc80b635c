#include "compiler/routes/build_table.h"

#include <algorithm>

#include "compiler/routes/lowering.h"

namespace minke::routes {

BackendOptions TableOptions::backend_lookup() const {
  BackendOptions lookup = backends;
  lookup.needs_port_numbers = controller->is_own();
  lookup.accepts_target_port = controller->accepts_target_port;
  return lookup;
}

Table build_table(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
                  const TableOptions& options, const Closures& closures,
                  std::vector<Takeover>* takeovers) {
  Table table{.semantics = options.controller->semantics};
  const BackendOptions lookup = options.backend_lookup();
  TableParts parts(table, catalog, lookup);
  for (const Declaration* declaration : declarations) parts.add_origin(*declaration);
  std::vector<Takeover> unasked;
  Lowering lowering{declarations,
                    catalog,
                    options,
                    closures,
                    table,
                    parts,
                    takeovers != nullptr ? *takeovers : unasked};
  options.controller->lower(lowering);
  std::ranges::stable_sort(table.certificates, {}, &Certificate::host);
  return table;
}

}  // namespace minke::routes
