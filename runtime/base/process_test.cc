#include "runtime/base/process.h"

#include <catch2/catch.hpp>

namespace minke {
namespace {

TEST_CASE("a program gets its arguments and input untouched") {
  const std::string input(1 << 20, 'x');
  const auto done = run_program({"sh", "-c", "cat; printf %s \"$0\" >&2; exit 3", "$(a) 'b' ;"},
                                {.input = input});
  REQUIRE(done);
  CHECK(done->status == 3);
  CHECK(done->output == input);
  CHECK(done->errors == "$(a) 'b' ;");
}

TEST_CASE("a missing program is named") {
  CHECK(run_program({"minke-no-such-program"}).error() ==
        "cannot run minke-no-such-program: it is not on PATH");
}

TEST_CASE("a program that outlasts its timeout is killed") {
  const auto done = run_program({"sleep", "600"}, {.timeout = std::chrono::milliseconds(50)});
  CHECK(done.error() == "sleep did not finish in 0.05 s");
}

TEST_CASE("a stop kills the program's children too") {
  std::stop_source source;
  const auto stop = [&](std::string_view) {
    source.request_stop();
    return Result<>();
  };
  const auto done = run_program({"sh", "-c", "sleep 600 & echo started; wait"},
                                {.stop = source.get_token(), .take_output = stop});
  CHECK(done->status == 128 + 9);
}

}  // namespace
}  // namespace minke
