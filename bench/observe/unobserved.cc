// The gateway with nobody watching it, which `minke serve` cannot be: the baseline of observe.py.
#include <fmt/core.h>

#include <string_view>

#include "runtime/server/server.h"

int main(int argc, char** argv) {
  const bool epoll = argc == 4 && std::string_view(argv[3]) == "epoll";
  if (argc != 2 && !epoll) {
    fmt::print(stderr, "usage: bench_unobserved ARTIFACT [--io epoll]\n");
    return 2;
  }
  minke::server::Options options{.artifact = argv[1],
                                 .bindings = {{minke::server::kHttpPort, {"127.0.0.1", 0}}}};
  if (epoll) options.io = minke::net::Io::kEpoll;
  minke::server::block_signals();
  minke::proxy::Monitor nobody;
  const auto served = minke::server::serve(options, nobody);
  if (!served) fmt::print(stderr, "{}\n", served.error());
  return served ? 0 : 2;
}
