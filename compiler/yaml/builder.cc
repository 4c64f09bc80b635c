#include "compiler/yaml/builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

#include "compiler/yaml/limits.h"
#include "runtime/base/limits.h"

namespace minke::manifest {
namespace {

constexpr size_t kItemBlockBytes = 16 << 10;
constexpr size_t kSmallMap = 16;

auto new_memory(size_t first_block_bytes) {
  return std::make_unique<std::pmr::monotonic_buffer_resource>(first_block_bytes);
}

// Most trees then take one allocation.
size_t likely_tree_bytes(size_t document_bytes) {
  return std::clamp<size_t>(5 * document_bytes, 1 << 10, 64 << 10);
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
      tree_{.memory = new_memory(likely_tree_bytes(document_bytes))},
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
  const bool is_adopted = std::less_equal()(adopted_.data(), text.data()) &&
                          std::less()(text.data(), adopted_.data() + adopted_.size());
  return is_adopted ? text : std::string_view(store<char>(text).data(), text.size());
}

std::string_view TreeBuilder::adopt(std::string_view document, size_t padding) {
  char* copy = static_cast<char*>(memory_->allocate(document.size() + padding, 1));
  std::fill_n(copy + document.copy(copy, document.size()), padding, '\0');
  return adopted_ = {copy, document.size()};
}

bool TreeBuilder::keep(std::string_view& text, Span span) {
  if (text.size() > kMaxScalarBytes) {
    return past_limit(
        fmt::format("this value is longer than the limit of {} MiB", kMaxScalarBytes >> 20),
        {span.line, span.column, 1});
  }
  text = store(text);
  return true;
}

bool TreeBuilder::expects_key() const {
  return !frames_.empty() && frames_.back().type == NodeType::kMap && !frames_.back().has_key;
}

bool TreeBuilder::scalar(Node& node, std::string_view anchor) {
  last_line_ = node.last_line;
  const Extent extent{.values = expects_key() ? 0U : 1U, .bytes = node.text.size() + 1};
  if (keeps_values() || !anchor.empty()) {
    if (!keep(node.text, node.span)) return false;
    if (!expects_key()) ++values_;
  }
  if (!anchor.empty()) anchors_[std::string(anchor)] = {node, extent};
  return add(node, extent);
}

bool TreeBuilder::key(std::string_view text, Span span) {
  Frame& map = frames_.back();
  if (map.kept && !keep(text, span)) return false;
  map.has_key = true;
  map.key = map.kept ? text : "";
  map.key_span = span;
  return true;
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
  bool kept = keeps_values(), streams = false;
  if (kept && !frames_.empty() && frames_.back().has_key && !frames_.back().merges) {
    const Frame& map = frames_.back();
    const auto earlier = std::span(pending_).subspan(map.first_child);
    kept = !options_.passes_over || !options_.passes_over(map.key, earlier);
    streams =
        options_.take_item && frames_.size() == 1 && map.key == "items" && type == NodeType::kList;
  }
  Frame& frame = frames_.emplace_back(type, span, pending_.size());
  frame.kept = kept || !anchor.empty();
  frame.streams = streams;
  if (frame.kept) ++values_;
  if (streams) {
    if (!tree_.item_memory) tree_.item_memory = new_memory(kItemBlockBytes);
    memory_ = tree_.item_memory.get();
  }
  if (!anchor.empty()) anchors_.erase(frame.anchor = anchor);  // A value cannot hold itself.
  return true;
}

bool TreeBuilder::close(uint32_t line) {
  last_line_ = std::max(last_line_, line);
  const Frame& frame = frames_.back();
  if (frame.streams) memory_ = tree_.memory.get();
  if (frame.type == NodeType::kMap) drop_repeated_keys(frame.first_child);
  const Node node{.type = frame.type,
                  .span = frame.span,
                  .last_line = last_line_,
                  .children = store<Node>(std::span(pending_).subspan(frame.first_child))};
  const Extent extent = frame.extent;
  if (!frame.anchor.empty()) anchors_[frame.anchor] = {node, extent};
  pending_.resize(frame.first_child);
  frames_.pop_back();
  return add(node, extent);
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
  if (map.span.length == 0) map.span = key.span;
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
