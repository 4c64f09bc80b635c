#include "runtime/base/parallel.h"

#include <catch2/catch.hpp>
#include <new>

namespace minke {
namespace {

TEST_CASE("a worker's exception reaches the caller") {
  CHECK_THROWS_AS(parallel_for(100, [](size_t) { throw std::bad_alloc(); }), std::bad_alloc);
}

}  // namespace
}  // namespace minke
