#pragma once

#include <expected>
#include <functional>

#include "compiler/yaml/pieces.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

struct ParseOptions {
  // Whether to leave empty the list or map that starts under `key`, given the entries before it.
  bool (*passes_over)(std::string_view key, std::span<const Node> earlier) = nullptr;
  // If set, it is given each element of the root's `items`, and the tree holds none of them.
  std::function<void(const Node&)> take_item;
};

using Parsed = std::expected<Tree, SyntaxError>;

// Like kubectl, reads as YAML what only looked like JSON: `{a: 1}`, or a comma too many.
Parsed parse(const Piece& document, const ParseOptions& options);

Parsed parse_yaml(const Piece& document, const ParseOptions& options);
Parsed parse_json(const Piece& document, const ParseOptions& options);
bool is_json(std::string_view text);

}  // namespace minke::manifest
