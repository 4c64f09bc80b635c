// .minke.yaml: a repository's defaults for flags, and its severities.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cli/core/command.h"
#include "compiler/driver/severities.h"

namespace minke::cli {

// Adds --config and --no-config, and applies the file once the command line is parsed.
void declare_settings(Flags& flags, driver::Severities& severities,
                      std::map<std::string, std::string>* controller_settings = nullptr);

// The file that a parsed command line chooses. Empty if there is none.
Result<std::filesystem::path> settings_path(const Flags& parsed);

// `name` is a rule or a group, and `level` is off, note, warning or error.
Result<> set_severity(driver::Severities& severities, std::string_view name,
                      std::string_view level);

}  // namespace minke::cli
