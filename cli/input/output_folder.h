// The folder that `convert` writes. People edit its files, and a second run must not cost an edit.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/base/result.h"

namespace minke::cli {

// By name, the text of each file. It writes none of them if one would replace a file that someone
// else wrote or changed. Gives the files of earlier runs that this one did not write.
Result<std::vector<std::string>> write_folder(
    const std::string& folder, std::span<const std::pair<std::string, std::string>> files);

}  // namespace minke::cli
