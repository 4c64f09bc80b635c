// Whether a file may be written. A slip such as `-o k8s/*.yaml` must not cost a manifest.
#pragma once

#include <span>
#include <string>

#include "runtime/base/result.h"

namespace minke::cli {

Result<> check_artifact_output(const std::string& path, std::span<const std::string> inputs = {});
Result<> check_baseline_output(const std::string& path, std::span<const std::string> inputs);

}  // namespace minke::cli
