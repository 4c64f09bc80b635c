// What a location does with a request, as a Route.
#pragma once

#include "compiler/controllers/nginx/servers.h"
#include "compiler/routes/lowering.h"

namespace minke::nginx {

class Actions {
 public:
  Actions(const Configuration& configuration, routes::Lowering& lowering)
      : configuration_(configuration), lowering_(lowering), table_(lowering.table) {}

  // All but the pattern. `has_certificate` is about the host that the route is for.
  Route route_for(const Bid& bid, const Location& location, bool has_certificate);

  // A redirect that the controller adds for an annotation.
  Route annotation_redirect(const Ingress& ingress, const manifest::Entry& annotation,
                            uint16_t status, Template location);

  Table& table() { return table_; }

 private:
  BackendId backend_id(BackendRef ref);
  BackendId choose_backend(const Bid& bid);
  Forward forwarding(const Bid& bid, const PathEdit& edit, Route& route);

  const Configuration& configuration_;
  routes::Lowering& lowering_;
  Table& table_;
};

// Says that the rival would do something else, if it might turn out to be the older. Or empty.
std::string rivalry_caveat(const Bid& winner, const Bid& rival);

}  // namespace minke::nginx
