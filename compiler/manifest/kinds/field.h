// A way through one object that remembers its path, so that a finding can name the field.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/manifest/objects.h"
#include "compiler/manifest/rules.h"
#include "compiler/manifest/tree.h"

namespace minke::manifest {

// The findings on one object.
struct Report {
  struct Step {
    size_t parent = 0;
    std::string_view key;
    std::optional<size_t> index;
  };

  std::vector<Finding> findings;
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
  std::vector<Field> elements() const { return children(NodeType::kList); }
  std::vector<Field> entries() const { return children(NodeType::kMap); }

  explicit operator bool() const { return node_ && !node_->is(NodeType::kNull); }
  bool is(NodeType type) const { return node_ && node_->is(type); }
  const Node& node() const { return *node_; }

  std::string_view view() const { return is(NodeType::kString) ? node_->text : std::string_view(); }
  std::string string() const { return std::string(view()); }
  Text text() const { return {string(), span()}; }
  Text key() const { return {std::string(node_->key), node_->key_span}; }
  int32_t int32(int32_t otherwise = 0) const;
  bool boolean(bool otherwise) const {
    return is(NodeType::kBool) ? node_->integer != 0 : otherwise;
  }

  // A scalar's own place, the key of a list or map, or the place of the nearest parent.
  Span span() const { return place_; }
  std::string path() const;
  std::string name() const;  // The last part of the path: "host", "hosts[0]", "port.name".

  Finding& report(const ReadingRule& rule, std::string message) const;
  Finding& report_missing() const;
  Finding& report_invalid(std::string_view fault) const;

  // These report what they find, and return whether the field is fine.
  bool check(TextRule rule) const;
  bool check_if_set(TextRule rule) const { return view().empty() || check(rule); }
  bool require(TextRule rule) const;
  bool check_range(int32_t least, int32_t most) const;
  bool check_one_of(std::initializer_list<std::string_view> allowed) const;

 private:
  Field child(const Node* node, std::string_view key, std::optional<size_t> index) const;
  std::vector<Field> children(NodeType type) const;

  const Node* node_;
  Report* report_;
  Span place_;
  size_t step_ = 0;
};

// In quotes, and cut short if it is long.
std::string in_quotes(std::string_view text);

// `did you mean "x"?`, or nothing if no candidate is close.
std::vector<std::string> did_you_mean(std::string_view word,
                                      std::span<const std::string_view> candidates);

}  // namespace minke::manifest
