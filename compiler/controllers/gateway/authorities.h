#pragma once

#include "compiler/apis/gateway/topology.h"
#include "compiler/routes/lowering.h"

namespace minke::gateway {

// The ids of the references that `from` may use, whose certificates it puts into the table. If it
// may use none, they are ids that trust nobody, since an empty list would mean the system's.
std::vector<std::string> trust_in(routes::Lowering& lowering, const Resource& from,
                                  std::span<const Reference> references);

}  // namespace minke::gateway
