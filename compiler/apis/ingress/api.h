#pragma once

#include "compiler/routes/api.h"

namespace minke::ingress {

routes::Api api();

}  // namespace minke::ingress
