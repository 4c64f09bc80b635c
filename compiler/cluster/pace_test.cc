#include "compiler/cluster/pace.h"

#include <catch2/catch.hpp>

namespace minke::cluster {
namespace {

TEST_CASE("pauses grow during a burst, up to a limit, and start again after it") {
  Pace pace;
  CHECK(!pace.is_in_burst());
  for (const int pause : {25, 50, 100, 200, 200}) {
    CHECK(pace.pause_after(Duration(1), Duration(1)).count() == pause);
    CHECK(pace.is_in_burst());
    CHECK(pace.is_at_slowest() == (pause == 200));
  }
  pace.end_burst();
  CHECK(!pace.is_in_burst());
  CHECK(pace.pause_after(Duration(1), Duration(1)).count() == 25);
}

TEST_CASE("a pause lasts as long as the work before it") {
  CHECK(Pace().pause_after(Duration(900), Duration(1800)).count() == 900);
}

TEST_CASE("waiting for a disk does not lengthen the pause") {
  CHECK(Pace().pause_after(Duration(60'000), Duration(3)).count() == 25);
}

}  // namespace
}  // namespace minke::cluster
