// What a location does with a request, as a Route.
#pragma once

#include "compiler/controllers/nginx/servers.h"
#include "compiler/routes/lowering.h"

namespace minke::nginx {

class Actions {
 public:
  Actions(const Configuration& configuration, const GlobalSettings& global,
          routes::Lowering& lowering);

  // All but the pattern. `has_certificate` is about the host that the route is for.
  Route route_for(const Bid& bid, const Location& location, bool has_certificate);

  // A redirect that the controller adds for an annotation.
  Route annotation_redirect(const Ingress& ingress, const manifest::Entry& annotation,
                            uint16_t status, Template location);

  // Makes the route's answers over https carry the HSTS header.
  void add_hsts(Route& route);

  Table& table() { return table_; }
  const GlobalSettings& global() const { return global_; }

 private:
  Action own_action(const Bid& bid, const Location& location, bool has_certificate, Route& route);
  Action with_snippet(const LocationSnippet& snippet, Action action, Route& route);
  std::string summary_of(const Action& action, const Route& route) const;
  BackendId backend_id(const BackendRef& ref, const BackendProtocol& protocol);
  BackendId choose_backend(const Bid& bid);
  Forward forwarding(const Bid& bid, const PathEdit& edit, Route& route);

  const GlobalSettings& global_;
  LocationSnippet global_snippet_;  // For the root that no Ingress has a part in.
  std::map<std::pair<BackendId, BackendProtocol>, BackendId> by_protocol_;
  const Configuration& configuration_;
  routes::Lowering& lowering_;
  Table& table_;
};

// Says that the rival would do something else, if it might turn out to be the older. Or empty.
std::string rivalry_caveat(const Bid& winner, const Bid& rival);

}  // namespace minke::nginx
