#include "compiler/routes/build_table.h"

#include <algorithm>

#include "compiler/routes/front_ends.h"
#include "compiler/routes/lowering.h"
#include "runtime/base/text.h"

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

std::string literal_prefix(std::string_view regex) {
  std::string prefix;
  for (size_t i = regex.starts_with('^') ? 1 : 0; i < regex.size(); ++i) {
    if (regex[i] == '\\' && i + 1 < regex.size() && !is_alnum(regex[i + 1])) {
      prefix += regex[++i];
    } else if (!has_regex_syntax(regex.substr(i, 1))) {
      prefix += regex[i];
    } else {
      const bool last_is_optional = std::string_view("*?{").contains(regex[i]);
      if (last_is_optional && !prefix.empty()) prefix.pop_back();
      break;
    }
  }
  return prefix;
}

}  // namespace minke::routes
