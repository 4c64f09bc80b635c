#pragma once

#include <expected>
#include <memory>
#include <vector>

#include "compiler/cases/case.h"
#include "compiler/diag/finding.h"

namespace minke::cases {

// Strict, since a misspelt key would make a test that cannot fail. A file with no case is wrong
// too.
std::expected<std::vector<Case>, std::vector<Finding>> read_cases(
    const std::shared_ptr<const Source>& source);

}  // namespace minke::cases
