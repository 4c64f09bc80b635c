#pragma once

#include "compiler/yaml/pieces.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

// simdjson says little more than that a text is invalid. nlohmann says where, and why.
SyntaxError explain_json_error(const Piece& document);

}  // namespace minke::manifest
