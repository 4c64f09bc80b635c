// A canary's annotations, as the branches and shares of its primary's route.
#pragma once

#include "compiler/controllers/nginx/settings.h"
#include "runtime/model/table.h"

namespace minke::nginx {

// Splits the requests that `forward` sends to its one backend between that and `backend`. The
// canary is the object with the number `origin`.
void add_canary(const Canary& canary, uint32_t origin, BackendId backend, Forward& forward,
                Route& route, Table& table);

}  // namespace minke::nginx
