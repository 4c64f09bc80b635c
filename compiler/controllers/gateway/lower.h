#pragma once

#include "compiler/apis/gateway/topology.h"
#include "compiler/routes/lowering.h"

namespace minke::gateway {

// Builds the table of the Gateway that is the options' parent.
void lower(routes::Lowering& lowering);

// Null if `parent` is no Gateway.
const GatewayState* find_gateway(const Topology& topology, const manifest::Object* parent);

}  // namespace minke::gateway
