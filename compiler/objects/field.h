// A way through one object that remembers its path, so that a finding can name the field.
#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/objects/objects.h"
#include "compiler/objects/rules.h"
#include "compiler/yaml/tree.h"

namespace minke::manifest {

// The findings on one object.
struct Report {
  struct Step {
    static constexpr uint32_t kNoIndex = UINT32_MAX;

    uint32_t parent = 0;
    uint32_t index = kNoIndex;
    std::string_view key;
  };

  bool stored = false;  // A server has accepted the object, though it may have been edited since.
  std::vector<Finding> findings;
  std::vector<Entry> not_understood;
  Finding discarded;           // Takes the place of each finding past the limit.
  std::vector<Step> steps{1};  // Of every field that was visited, from the root at 0.
};

// What is wrong with a value, if anything: "may not hold a slash".
using Fault = std::optional<std::string>;
using TextRule = Fault (*)(std::string_view);

// A field may be absent, and so may its parents. Null counts as absent, and a value of another type
// than the one asked for as empty.
class Field {
 public:
  Field(const Node& root, Report& report) : node_(&root), report_(&report), place_(root.span) {}

  Field operator[](std::string_view key) const;
  // Ranges of Field: of a list, and of a map.
  auto elements() const;
  auto entries() const;

  explicit operator bool() const { return node_ && !node_->is(NodeType::kNull); }
  bool is(NodeType type) const { return node_ && node_->is(type); }
  const Node& node() const { return node_ ? *node_ : kAbsentNode; }

  std::string_view view() const { return is(NodeType::kString) ? node_->text : std::string_view(); }
  std::string string() const { return std::string(view()); }
  Text text() const { return {string(), span()}; }
  Text key() const { return {std::string(node().key), node().key_span}; }
  std::string as_one_line() const;  // The same whatever the layout and the order of the keys.
  int32_t int32(int32_t otherwise = 0) const;
  bool boolean(bool otherwise) const {
    return is(NodeType::kBool) ? node_->integer != 0 : otherwise;
  }

  bool is_stored() const { return report_->stored; }

  // A scalar's own place, the key of a list or map, or the place of the nearest parent.
  Span span() const { return place_; }
  std::string path() const;
  std::string name() const;  // The last part of the path: "host", "hosts[0]", "port.name".

  Finding& report(const ReadingRule& rule, std::string message) const;
  Finding& report_missing() const;
  Finding& report_invalid(std::string_view fault) const;
  void mark_not_understood() const;  // See Object::not_understood.

  // These report what they find, and return whether the field is fine.
  bool check(TextRule rule) const;
  bool check_if_set(TextRule rule) const { return view().empty() || check(rule); }
  bool require(TextRule rule) const;
  bool check_range(int32_t least, int32_t most) const;
  bool check_one_of(std::initializer_list<std::string_view> allowed) const;

 private:
  static constexpr Node kAbsentNode{};

  Field child(const Node* node, std::string_view key, uint32_t index) const;
  auto children(NodeType type) const {
    const uint32_t count = is(type) ? node_->children.size() : 0;
    return std::views::iota(0U, count) | std::views::transform([*this](uint32_t i) {
             const Node& node = node_->children[i];
             return child(&node, node.key, is(NodeType::kList) ? i : Report::Step::kNoIndex);
           });
  }

  const Node* node_;
  Report* report_;
  Span place_;
  uint32_t step_ = 0;
};

inline auto Field::elements() const { return children(NodeType::kList); }
inline auto Field::entries() const { return children(NodeType::kMap); }

// In quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

// `did you mean "x"?`, or nothing if no candidate is close.
std::vector<std::string> did_you_mean(std::string_view word,
                                      std::span<const std::string_view> candidates);

}  // namespace minke::manifest
