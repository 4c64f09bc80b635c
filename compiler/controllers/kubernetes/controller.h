// The order that the Ingress specification lays down: the longest path wins.
#pragma once

#include "compiler/routes/controller.h"

namespace minke::kubernetes {

// minke's gateway in the profile `kubernetes`.
const routes::Controller& controller();

// Some other controller, which is taken to follow the specification and to do no more.
const routes::Controller& by_the_spec();

}  // namespace minke::kubernetes
