// How lint divides the input into the tables that different gateways would serve.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/driver/build.h"
#include "compiler/lint/subject.h"

namespace minke::driver {

struct LintTable {
  std::vector<const routes::Declaration*> declarations;
  const routes::Controller* controller = nullptr;
  std::string claim;
};

// One table if the selection names a class or a claim, and else one for each class and each claim.
std::vector<LintTable> divide(std::span<const routes::Declaration> all,
                              const routes::Catalog& catalog, const BuildOptions& options);

}  // namespace minke::driver
