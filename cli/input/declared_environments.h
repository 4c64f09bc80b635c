#pragma once

#include <filesystem>
#include <vector>

#include "compiler/repository/repository.h"

namespace minke::cli {

// The `environments` of a .minke.yaml, with paths that start from the working folder.
Result<std::vector<repository::DeclaredEnvironment>> read_declared_environments(
    const std::filesystem::path& settings);

}  // namespace minke::cli
