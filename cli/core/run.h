#pragma once

#include <span>
#include <string>

#include "cli/core/command.h"

namespace minke::cli {

// Parses the arguments that follow `program`, such as "minke lint", and runs the command.
int run_command(const CommandInfo& info, const std::string& program, std::span<char*> arguments);

// The same for a program with subcommands: the first argument names one.
int run_subcommand(std::span<char*> arguments);

}  // namespace minke::cli
