#pragma once

#include "compiler/routes/api.h"

namespace minke::point {

routes::Api api();

}  // namespace minke::point
