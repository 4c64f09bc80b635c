#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "compiler/yaml/pieces.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

// In double quotes kubectl takes \' and refuses \/, and libyaml does the opposite.
bool may_differ_in_escapes(std::string_view text);

// A text that libyaml reads as kubectl reads the document.
std::expected<std::string, SyntaxError> with_kubectl_escapes(const Piece& document);

}  // namespace minke::manifest
