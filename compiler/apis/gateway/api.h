#pragma once

#include "compiler/routes/api.h"

namespace minke::gateway {

routes::Api api();

}  // namespace minke::gateway
