// Stands in for libFuzzer in an ordinary build: runs each named file through the target.
#include <vector>

#include "fuzz/harness/target.h"
#include "runtime/base/file.h"

int main(int argc, char** argv) {
  using minke::fuzz::require;
  require(argc > 1, "there is a file to replay");
  for (const char* path : std::span(argv + 1, argc - 1)) {
    std::fprintf(stderr, "%s\n", path);
    const auto bytes = minke::read_file(path);
    require(bytes.has_value(), "the file can be read");
    // With no spare capacity, so that AddressSanitizer sees a read past the end.
    const std::vector<char> exact(bytes->begin(), bytes->end());
    minke::fuzz::check_input({exact.data(), exact.size()});
  }
}
