// From a rule's filters and backends to what the table does with its requests.
#pragma once

#include <unordered_map>

#include "compiler/apis/gateway/topology.h"
#include "compiler/routes/lowering.h"

namespace minke::gateway {

class Actions {
 public:
  Actions(routes::Lowering& lowering, const Topology& topology, const GatewayState& gateway)
      : lowering_(lowering), topology_(topology), gateway_(gateway) {}

  // A redirect's URL also depends on the listener.
  Action for_rule(const AnyRoute& route, size_t number, const Listener& listener);

  // Of a TLSRoute or a TCPRoute.
  std::vector<StreamShare> stream_shares(const AnyRoute& route, bool ends_tls);

 private:
  using Destination = std::variant<BackendId, Respond>;

  Destination destination(const AnyRoute& route, const Reference& backend, bool may_use_tls,
                          Extras& extras);
  Backend resolved(const AnyRoute& route, const Reference& backend,
                   const PolicyState* policy) const;
  Edits edits_of(const AnyRoute& route, const RouteRule& rule, const std::vector<Filter>& filters);
  Action as_written(const AnyRoute& route, size_t number, const Listener& listener);
  Forward forward_for(const AnyRoute& route, const RouteRule& rule, Edits edits);

  routes::Lowering& lowering_;
  const Topology& topology_;
  const GatewayState& gateway_;
  std::unordered_map<std::string, BackendId> backends_;
};

}  // namespace minke::gateway
