#pragma once

#include <string>

#include "cli/core/command.h"

namespace minke::cli {

std::string program_help();
std::string command_help(const CommandInfo& info, const std::string& program, const Flags& flags);

}  // namespace minke::cli
