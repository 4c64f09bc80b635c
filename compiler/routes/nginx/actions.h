// What a location does with a request, as a Route.
#pragma once

#include "compiler/routes/build_table.h"
#include "compiler/routes/nginx/servers.h"
#include "compiler/routes/table_parts.h"

namespace minke::routes::nginx {

// A route whose effects are not yet in the table.
struct Draft {
  Route route;
  Effects effects;
};

class Actions {
 public:
  Actions(const Configuration& configuration, const Catalog& catalog, const Closures& closures,
          const Table& table, TableParts& parts)
      : configuration_(configuration),
        catalog_(catalog),
        closures_(closures),
        table_(table),
        parts_(parts) {}

  // All but the pattern. `has_certificate` is about the host that the route is for.
  Draft draft(const Wish& wish, const Location& location, bool has_certificate);

 private:
  uint32_t backend_index(BackendRef ref);
  void choose_backend(const Wish& wish, Draft& draft);
  void add_canary(const Wish& wish, Draft& draft);

  const Configuration& configuration_;
  const Catalog& catalog_;
  const Closures& closures_;
  const Table& table_;
  TableParts& parts_;
};

// A redirect that the controller adds for an annotation.
Draft annotation_redirect(const Ingress& ingress, const manifest::Entry& annotation,
                          uint16_t status, std::string location);

// Says that the rival would do something else, if it might turn out to be the older. Or empty.
std::string rivalry_caveat(const Wish& winner, const Wish& rival);

}  // namespace minke::routes::nginx
