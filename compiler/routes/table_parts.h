#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <utility>

#include "compiler/routes/backends.h"
#include "runtime/model/table.h"

namespace minke::routes {

// Fills the lists of a Table that routes refer to, each entry once. Every controller builds on it.
class TableParts {
 public:
  TableParts(Table& table, const Catalog& catalog, const BackendOptions& options)
      : table_(table), catalog_(catalog), options_(options) {}

  struct Resolved {
    uint32_t index = 0;
    BackendProblem problem = BackendProblem::kNone;
  };

  uint32_t add_origin(const Declaration& declaration);
  // To the backend, with nothing changed.
  ActionId plain_forward(BackendId backend);

  // It answers plain HTTP with 426.
  Branch https_only();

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
  std::unordered_map<BackendId, ActionId> plain_forwards_;
  std::optional<ActionId> upgrade_required_;
  std::unordered_map<std::string, Resolved> backends_by_ref_;
  std::unordered_map<std::string, uint32_t> backends_by_id_;
  std::map<std::pair<std::string, HostKind>, std::vector<Route>> sets_;
};

Place place_of(Span span);

}  // namespace minke::routes
