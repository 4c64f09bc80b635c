// YAML and JSON as a tree of values that know their places. Scalars, merges and repeated keys mean
// what they mean to kubectl: `yes` is a boolean, and the last of two equal keys counts.
#pragma once

#include <cstdint>
#include <expected>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diag/source.h"

namespace minke::manifest {

enum class NodeType : uint8_t { kNull, kBool, kInteger, kFloat, kString, kList, kMap };

struct Node {
  NodeType type = NodeType::kNull;
  bool merged = false;  // It came into its map through `<<`.
  Span span;
  uint32_t last_line = 0;
  std::string_view text;           // A scalar, without its quotes and escapes.
  int64_t integer = 0;             // For a boolean, 0 or 1. `80.0` is an integer.
  std::span<const Node> children;  // A list's elements or a map's values, in the order written.

  // For a value in a map.
  std::string_view key;
  Span key_span;
  uint32_t replaces_line = 0;  // Where the same key was given before, if it was.

  bool is(NodeType wanted) const { return type == wanted; }
  const Node* find(std::string_view wanted_key) const;
  // Empty unless this is a map with a string under that key.
  std::string_view string_at(std::string_view wanted_key) const;
};

// "a string", "a list" and so on.
std::string_view type_name(NodeType type);

// One document. It owns its nodes and their texts.
struct Tree {
  Node root;
  Span ignored;  // Where text follows the end of the document, if any does.
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory, item_memory;
};

// The message never holds any of the input.
struct SyntaxError {
  std::string message;
  Span span;
  std::string fix;
  bool past_limit = false;
};

// Every document of a YAML or JSON text that is not empty.
std::expected<std::vector<Tree>, SyntaxError> parse_documents(std::string_view text);

}  // namespace minke::manifest
