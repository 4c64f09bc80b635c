#pragma once

#include <string>

namespace minke::manifest {

// Helm's output without what Helm says around the manifests, such as "Pulled:" lines and NOTES.
// Those lines become empty, so that the others keep their numbers.
std::string without_tool_text(std::string text);

}  // namespace minke::manifest
