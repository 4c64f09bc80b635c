#pragma once

#include <cstddef>
#include <functional>

namespace minke {

// The cores that this process may run on.
size_t core_count();

// Calls work(0) to work(count - 1) on every core, and returns when all are done.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace minke
