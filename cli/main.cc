#include "cli/core/run.h"

int main(int argc, char** argv) { return minke::cli::run_subcommand({argv + 1, argv + argc}); }
