#include "compiler/yaml/tree.h"

#include <algorithm>
#include <array>

#include "compiler/yaml/encoding.h"
#include "compiler/yaml/parse.h"

namespace minke::manifest {

const Node* Node::find(std::string_view wanted_key) const {
  if (!is(NodeType::kMap)) return nullptr;
  const auto found = std::ranges::find(children, wanted_key, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

std::string_view Node::string_at(std::string_view wanted_key) const {
  const Node* found = find(wanted_key);
  return found && found->is(NodeType::kString) ? found->text : std::string_view();
}

std::string_view type_name(NodeType type) {
  constexpr std::array kNames = {"null",     "a boolean", "a number", "a number",
                                 "a string", "a list",    "a map"};
  return kNames[static_cast<size_t>(type)];
}

std::expected<std::vector<Tree>, SyntaxError> parse_documents(std::string_view text) {
  const std::string utf8 = to_utf8(std::string(text));
  std::vector<Tree> trees;
  for (const Piece& document : split_documents(utf8)) {
    auto tree = parse(document, {});
    if (!tree) return std::unexpected(std::move(tree.error()));
    if (tree->ignored.line != 0) {
      return std::unexpected(SyntaxError{"this text is outside the document above", tree->ignored,
                                         "check its indentation, or put --- before it"});
    }
    if (!tree->root.is(NodeType::kNull)) trees.push_back(std::move(*tree));
  }
  return trees;
}

}  // namespace minke::manifest
