#pragma once

#include "cli/core/command.h"
#include "compiler/driver/build.h"

namespace minke::cli {

// The flags that say which objects go into a table, and how. Each group sets a part of `options`.
void declare_selection(Flags& flags, routes::Selection& selection);
void declare_routing(Flags& flags, driver::BuildOptions& options);  // And .minke.yaml.
void declare_skip_invalid(Flags& flags, driver::BuildOptions& options);

Flag& declare_profile(Flags& flags, std::string names, const routes::Controller*& profile,
                      std::string help);

// Fails for a profile that the gateway cannot serve.
Result<> check_servable(const routes::Controller& profile);

}  // namespace minke::cli
