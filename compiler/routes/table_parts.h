#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "compiler/routes/backends.h"
#include "runtime/artifact/table.h"

namespace minke::routes {

// Fills the lists of a Table that routes refer to, each entry once. Every profile builds on it.
class TableParts {
 public:
  TableParts(Table& table, const Catalog& catalog, const BackendOptions& options)
      : table_(table), catalog_(catalog), options_(options) {}

  struct Resolved {
    uint32_t index = 0;
    BackendProblem problem = BackendProblem::kNone;
  };

  uint32_t add_origin(const Declaration& declaration);
  uint32_t policy(const Policy& policy);
  Resolved backend(const BackendRef& ref);

  std::vector<Route>& routes_of(HostKind kind, const std::string& host) {
    return sets_[{host, kind}];
  }

  // Moves the sets that have routes into the table, sorted by host.
  void finish();

 private:
  Table& table_;
  const Catalog& catalog_;
  const BackendOptions& options_;
  std::map<Policy, uint32_t> policies_{{Policy{}, 0}};
  std::unordered_map<std::string, Resolved> backends_by_ref_;
  std::unordered_map<std::string, uint32_t> backends_by_id_;
  std::map<std::pair<std::string, HostKind>, std::vector<Route>> sets_;
};

Place place_of(Span span);

}  // namespace minke::routes
