#pragma once

#include <memory>

#include "runtime/net/loop.h"

namespace minke::net {

std::unique_ptr<Driver> make_epoll_driver(Loop& loop);

}  // namespace minke::net
