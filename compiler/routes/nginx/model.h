// The profile ingress-nginx: that controller at its default settings, as an ordinary Table.
//
// servers.h says what the controller writes into nginx.conf, and server_routes.h turns nginx's
// choice among those locations into routes. So explain, diff and the proofs need no engine of their
// own.
#pragma once

#include <string>
#include <vector>

#include "compiler/routes/build_table.h"
#include "compiler/routes/table_parts.h"

namespace minke::routes::nginx {

// Adds the sets to a table that has its origins.
void add_sets(const std::vector<const Declaration*>& declarations, const Catalog& catalog,
              const TableOptions& options, const Closures& closures, Table& table,
              TableParts& parts);

// What the controller passes over, for the user to be told.
std::vector<std::string> left_out(const std::vector<const Declaration*>& declarations);

}  // namespace minke::routes::nginx
