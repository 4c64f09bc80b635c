// What the rules that all APIs share need of these objects: their Services and their Secrets. The
// controller reads the rest from the Topology.
#pragma once

#include "compiler/apis/gateway/objects.h"
#include "compiler/routes/front_ends.h"

namespace minke::gateway {

routes::Declaration declare_listeners(const ListenerOwner& owner, const routes::Catalog& catalog,
                                      const routes::Controller& controller);
routes::Declaration declare_route(const AnyRoute& route, const routes::Catalog& catalog,
                                  const routes::Controller& controller);

routes::BackendRef backend_ref(const AnyRoute& route, const Reference& backend,
                               const std::string& field);

}  // namespace minke::gateway
