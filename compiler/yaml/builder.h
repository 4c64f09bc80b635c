#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/yaml/parse.h"

namespace minke::manifest {

// Makes a tree of a parser's events, and holds the input to its limits. A step that returns false
// has failed, and finish() then says why.
class TreeBuilder {
 public:
  TreeBuilder(size_t document_bytes, const ParseOptions& options);

  // A copy that the tree owns, with `padding` zeros after it. Parts of it need no further copy.
  std::string_view adopt(std::string_view document, size_t padding);

  bool scalar(Node& node, std::string_view anchor = {});
  // A shorter way than scalar(), for a key that is a string and has no anchor.
  bool key(std::string_view text, Span span);
  bool merge_key(Span span);
  bool alias(std::string_view anchor, Span span);
  bool open(NodeType type, Span span, std::string_view anchor = {});
  bool close(uint32_t line = 0);
  bool refuse(std::string message, Span span, std::string fix = {});

  bool expects_key() const;
  Parsed finish();

 private:
  // What a value amounts to, with its aliases written out.
  struct Extent {
    size_t values = 1;
    size_t bytes = 1;
    size_t depth = 0;
  };

  struct Anchored {
    Node node;
    Extent extent;
  };

  // A list or map that is still open.
  struct Frame {
    Frame(NodeType of, Span at, size_t first) : type(of), span(at), first_child(first) {}

    NodeType type;
    Span span;
    size_t first_child;  // In pending_.
    std::string anchor;
    Extent extent{.depth = 1};
    bool kept = true;
    bool streams = false;
    bool has_key = false;
    bool merges = false;  // The key is `<<`.
    std::string_view key;
    Span key_span;
  };

  bool keeps_values() const { return frames_.empty() || frames_.back().kept; }
  bool keep(std::string_view& text, Span span);
  bool set_key(const Node& key);
  bool add(const Node& node, const Extent& extent);
  bool merge(const Node& value);
  void hand_over(const Node& item);
  void drop_repeated_keys(size_t first);

  bool past_limit(std::string message, Span span);

  template <typename T>
  std::span<const T> store(std::span<const T> values);
  std::string_view store(std::string_view text);

  const ParseOptions& options_;
  Tree tree_;
  std::pmr::memory_resource* memory_;
  std::string_view adopted_;
  std::vector<Frame> frames_;
  std::vector<Node> pending_;  // The children of the open frames.
  std::unordered_map<std::string, Anchored> anchors_;
  size_t alias_bytes_left_;
  size_t values_ = 0;
  uint32_t last_line_ = 0;
  std::optional<SyntaxError> error_;
};

}  // namespace minke::manifest
