// The gateway with nobody watching it, which `minke serve` cannot be: the baseline of observe.py.
#include <fmt/core.h>

#include "runtime/server/server.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: bench_unobserved ARTIFACT\n");
    return 2;
  }
  const minke::server::Options options{.artifact = argv[1],
                                       .bindings = {{minke::server::kHttpPort, {"127.0.0.1", 0}}}};
  minke::server::block_signals();
  minke::proxy::Monitor nobody;
  const auto served = minke::server::serve(options, nobody);
  if (!served) fmt::print(stderr, "{}\n", served.error());
  return served ? 0 : 2;
}
