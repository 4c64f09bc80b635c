// Which table of the new input takes the place of which of the old.
#pragma once

#include <set>

#include "compiler/driver/build.h"

namespace minke::compare {

using TablePair = std::pair<const driver::Build*, const driver::Build*>;  // Either may be null.

// By name. Of the rest, a table goes with the one that has most of its hosts, or with the only one.
std::vector<TablePair> pair_tables(std::span<const driver::Build> before,
                                   std::span<const driver::Build> after);

// The hosts of the old table that only its other heirs have routes for.
std::set<std::string> hosts_gone_elsewhere(std::span<const TablePair> pairs,
                                           const driver::Build& old, const driver::Build& heir);

}  // namespace minke::compare
