// minke-serve: `minke serve` alone, which is the only command linked into it.
#include "cli/core/run.h"

int main(int argc, char** argv) {
  return minke::cli::run_command(minke::cli::commands().front(), "minke-serve",
                                 {argv + 1, argv + argc});
}
