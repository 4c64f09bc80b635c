#pragma once

#include "runtime/net/buffer.h"
#include "runtime/observe/output/event.h"
#include "runtime/observe/output/wall_time.h"

namespace minke::observe {

// Appends one line of JSON. A key that has no value is left out.
void append_access_line(net::Buffer& out, const Event& event, const WallClock& clock);

}  // namespace minke::observe
