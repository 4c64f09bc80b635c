#include "compiler/manifest/syntax/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/manifest/limits.h"
#include "runtime/base/limits.h"

namespace minke::manifest {
namespace {

constexpr size_t kFirstBlockBytes = 8 << 10;
constexpr size_t kSmallMap = 16;

auto new_memory() {
  return std::make_unique<std::pmr::monotonic_buffer_resource>(kFirstBlockBytes);
}

std::string nesting_message() {
  return fmt::format("this is nested deeper than the limit of {} levels", kMaxNesting);
}

bool has_repeated_key(std::span<const Node> entries) {
  for (size_t i = 1; i < entries.size(); ++i) {
    const auto earlier = entries.first(i);
    if (std::ranges::find(earlier, entries[i].key, &Node::key) != earlier.end()) return true;
  }
  return false;
}

}  // namespace

TreeBuilder::TreeBuilder(size_t document_bytes, const ParseOptions& options)
    : options_(options),
      tree_{.memory = new_memory()},
      memory_(tree_.memory.get()),
      alias_bytes_left_(document_bytes * kMaxAliasExpansion) {
  frames_.reserve(12);
  pending_.reserve(32);
}

template <typename T>
std::span<const T> TreeBuilder::store(std::span<const T> values) {
  if (values.empty()) return {};
  T* copy = static_cast<T*>(memory_->allocate(values.size_bytes(), alignof(T)));
  std::uninitialized_copy(values.begin(), values.end(), copy);
  return {copy, values.size()};
}

std::string_view TreeBuilder::store(std::string_view text) {
  return {store<char>(text).data(), text.size()};
}

bool TreeBuilder::expects_key() const {
  return !frames_.empty() && frames_.back().node.is(NodeType::kMap) && !frames_.back().has_key;
}

bool TreeBuilder::scalar(Node node, std::string_view anchor) {
  last_line_ = node.last_line;
  const Extent extent{.values = expects_key() ? 0U : 1U, .bytes = node.text.size() + 1};
  if (keeps_values() || !anchor.empty()) {
    if (node.text.size() > kMaxScalarBytes) {
      return past_limit(
          fmt::format("this value is longer than the limit of {} MiB", kMaxScalarBytes >> 20),
          {node.span.line, node.span.column, 1});
    }
    node.text = store(node.text);
    if (!expects_key()) ++values_;
  }
  define(anchor, node, extent);
  return add(node, extent);
}

bool TreeBuilder::merge_key(Span span) {
  Frame& map = frames_.back();
  map.has_key = map.merges = true;
  map.key = "<<";
  map.key_span = span;
  return true;
}

bool TreeBuilder::alias(std::string_view anchor, Span span) {
  last_line_ = span.line;
  const auto found = anchors_.find(std::string(anchor));
  if (found == anchors_.end()) {
    return refuse("this alias names no anchor that is complete before it", span,
                  "if the * is part of a text, put the text in quotes");
  }
  const auto& [node, extent] = found->second;
  if (extent.bytes > alias_bytes_left_) {
    return past_limit(
        fmt::format("aliases expand this document past the limit of {} times its size",
                    kMaxAliasExpansion),
        span);
  }
  if (frames_.size() + extent.depth > kMaxNesting) return past_limit(nesting_message(), span);
  alias_bytes_left_ -= extent.bytes;
  values_ += extent.values;
  return add(node, extent);
}

bool TreeBuilder::open(NodeType type, Span span, std::string_view anchor) {
  if (expects_key()) {
    return refuse("a list or a map cannot be a key", span,
                  "if this is a {{ template }}, render it first");
  }
  if (frames_.size() >= kMaxNesting) return past_limit(nesting_message(), span);
  Frame frame{.node = {.type = type, .span = span},
              .first_child = pending_.size(),
              .anchor = std::string(anchor),
              .extent = {.depth = 1},
              .kept = keeps_values()};
  if (frame.kept && !frames_.empty() && frames_.back().has_key && !frames_.back().merges) {
    const Frame& map = frames_.back();
    const auto earlier = std::span(pending_).subspan(map.first_child);
    frame.kept = !options_.passes_over || !options_.passes_over(map.key, earlier);
    frame.streams =
        options_.take_item && frames_.size() == 1 && map.key == "items" && type == NodeType::kList;
  }
  frame.kept = frame.kept || !anchor.empty();
  if (frame.kept) ++values_;
  if (frame.streams) {
    if (!tree_.item_memory) tree_.item_memory = new_memory();
    memory_ = tree_.item_memory.get();
  }
  if (!anchor.empty()) anchors_.erase(frame.anchor);  // A value cannot hold itself.
  frames_.push_back(std::move(frame));
  return true;
}

bool TreeBuilder::close(uint32_t line) {
  last_line_ = std::max(last_line_, line);
  Frame frame = std::move(frames_.back());
  frames_.pop_back();
  if (frame.streams) memory_ = tree_.memory.get();
  if (frame.node.is(NodeType::kMap)) drop_repeated_keys(frame.first_child);
  frame.node.children = store<Node>(std::span(pending_).subspan(frame.first_child));
  frame.node.last_line = last_line_;
  pending_.resize(frame.first_child);
  define(frame.anchor, frame.node, frame.extent);
  return add(frame.node, frame.extent);
}

bool TreeBuilder::set_key(const Node& key) {
  if (key.is(NodeType::kNull) || key.is(NodeType::kList) || key.is(NodeType::kMap)) {
    return refuse(fmt::format("{} cannot be a key", type_name(key.type)), key.span);
  }
  Frame& map = frames_.back();
  map.has_key = true;
  map.key_span = key.span;
  map.key = map.kept ? key.text : "";
  if (key.is(NodeType::kBool)) map.key = key.integer != 0 ? "true" : "false";
  if (key.is(NodeType::kInteger) && map.kept) map.key = store(std::to_string(key.integer));
  // The parser places a map without braces at its first key, and gives it no length.
  if (map.node.span.length == 0) map.node.span = key.span;
  return true;
}

bool TreeBuilder::add(const Node& node, const Extent& extent) {
  if (values_ > kMaxValues) {
    return past_limit(fmt::format("this object has more than the limit of {} values", kMaxValues),
                      node.span);
  }
  if (frames_.empty()) {
    tree_.root = node;
    return true;
  }
  Frame& parent = frames_.back();
  parent.extent.values += extent.values;
  parent.extent.bytes += extent.bytes;
  parent.extent.depth = std::max(parent.extent.depth, extent.depth + 1);
  if (expects_key()) return set_key(node);
  parent.has_key = false;
  if (std::exchange(parent.merges, false)) return merge(node);
  if (parent.streams) {
    hand_over(node);
  } else if (parent.kept) {
    Node& child = pending_.emplace_back(node);
    child.key = parent.key;
    child.key_span = parent.key_span;
  }
  return true;
}

// kubectl merges where the `<<` stands, so it overrides the keys above it. Of several maps, the
// first wins.
bool TreeBuilder::merge(const Node& value) {
  const auto maps = value.is(NodeType::kList) ? value.children : std::span(&value, 1);
  for (const Node& map : maps | std::views::reverse) {
    if (!map.is(NodeType::kMap)) {
      return refuse("<< merges only a map or a list of maps", frames_.back().key_span);
    }
    if (!keeps_values()) continue;
    for (const Node& entry : map.children) pending_.emplace_back(entry).merged = true;
  }
  return true;
}

void TreeBuilder::hand_over(const Node& item) {
  options_.take_item(item);
  if (!anchors_.empty()) return;  // A later item may refer to this one.
  values_ = 0;
  tree_.item_memory->release();
}

void TreeBuilder::drop_repeated_keys(size_t first) {
  const auto entries = std::span(pending_).subspan(first);
  if (entries.size() <= kSmallMap && !has_repeated_key(entries)) return;
  std::unordered_map<std::string_view, size_t> positions;
  for (Node entry : entries) {
    const auto [position, is_new] = positions.try_emplace(entry.key, positions.size());
    Node& slot = entries[position->second];
    if (!is_new && !slot.merged) entry.replaces_line = slot.key_span.line;
    slot = entry;
  }
  pending_.resize(first + positions.size());
}

void TreeBuilder::define(std::string_view anchor, const Node& node, const Extent& extent) {
  if (!anchor.empty()) anchors_[std::string(anchor)] = {node, extent};
}

bool TreeBuilder::refuse(std::string message, Span span, std::string fix) {
  span.length = std::max(span.length, 1U);
  error_ = {std::move(message), span, std::move(fix)};
  return false;
}

bool TreeBuilder::past_limit(std::string message, Span span) {
  refuse(std::move(message), span);
  error_->past_limit = true;
  return false;
}

Parsed TreeBuilder::finish() {
  if (error_) return std::unexpected(std::move(*error_));
  return std::move(tree_);
}

}  // namespace minke::manifest
