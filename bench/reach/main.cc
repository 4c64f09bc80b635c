// Prints the CPU seconds of the proofs behind `unreachable-route` and `route-takeover`. Lint runs a
// rule even when it is switched off, so their share cannot be timed from outside.
//
//   bench_reach INPUT...

#include <ctime>

#include "compiler/driver/build.h"
#include "compiler/prove/reach.h"

int main(int argc, char** argv) {
  const std::vector<std::string> inputs(argv + 1, argv + argc);
  auto manifests = minke::manifest::read_inputs(inputs, {});
  const auto built =
      manifests ? minke::driver::build(std::move(*manifests), {}) : minke::fail(manifests);
  if (!built || built->refused) {
    fmt::print(stderr, "bench_reach: {}\n", built ? "the input has errors" : built.error());
    return 1;
  }
  const std::clock_t start = std::clock();
  minke::prove::find_reachability(built->table);
  fmt::print("{}\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}
