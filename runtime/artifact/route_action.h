// A route's action, and the fields of the records Route and Policy that hold it.
#pragma once

#include "runtime/artifact/sections.h"
#include "runtime/model/action.h"

namespace minke {

struct RouteDetail;

// Only for an artifact that has details.
const RouteDetail& detail_of(const Sections& artifact, const format::Route& route);

// Without the answer to plain HTTP, which Policy::https_only stands for.
Action decode_action(const Sections& artifact, const format::Route& route);

const Semantics& semantics_of(const Sections& artifact);

}  // namespace minke
