// What objects of Gateway API refer to: parents, backends, grants, certificates and authorities.
#pragma once

#include <set>

#include "compiler/objects/need.h"
#include "compiler/objects/store.h"

namespace minke::gateway {

void add_needs(const manifest::Store& store, std::set<manifest::Need>& needs);

}  // namespace minke::gateway
