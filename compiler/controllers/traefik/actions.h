// What a router does, as the table's actions where they can say it, and else as a procedure.
#pragma once

#include <map>

#include "compiler/controllers/traefik/routers.h"
#include "compiler/routes/lowering.h"
#include "runtime/model/procedure.h"

namespace minke::traefik {

class Actions {
 public:
  // `entry_redirect` is what the entry point of the port 80 does before any router.
  Actions(routes::Lowering& lowering, std::optional<Step> entry_redirect)
      : lowering_(lowering), table_(lowering.table), entry_redirect_(std::move(entry_redirect)) {}

  // Sets the route's action, branches and groups, by its pattern and conditions. On a port that is
  // not the scheme's own, the steps are left to the procedure.
  void add(const Router& router, bool is_usual_port, Route& route, Procedure& procedure);

 private:
  BackendId backend_for(const Server& server);
  Action last_action_of(const Router& router);

  routes::Lowering& lowering_;
  Table& table_;
  std::optional<Step> entry_redirect_;
  std::map<std::pair<BackendId, Server::Scheme>, BackendId> by_scheme_;
};

}  // namespace minke::traefik
