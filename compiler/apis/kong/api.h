#pragma once

#include "compiler/routes/api.h"

namespace minke::kong {

routes::Api api();

void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses);

}  // namespace minke::kong
