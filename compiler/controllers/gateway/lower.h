#pragma once

#include "compiler/apis/gateway/topology.h"
#include "compiler/routes/lowering.h"

namespace minke::gateway {

// Builds the table of the Gateway that is the options' parent.
void lower(routes::Lowering& lowering);

// Null if `parent` is no Gateway.
const GatewayState* find_gateway(const Topology& topology, const manifest::Object* parent);

// Route::field for a match of the rule with this number.
std::string field_of(const RouteRule& rule, size_t number, size_t match);

}  // namespace minke::gateway
