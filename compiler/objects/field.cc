#include "compiler/objects/field.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/yaml/limits.h"
#include "runtime/base/text.h"

namespace minke::manifest {
namespace {

std::string path_to(const Report& report, size_t step, bool whole) {
  if (step == 0) return {};
  const auto& [parent, index, key] = report.steps[step];
  if (index != Report::Step::kNoIndex)
    return fmt::format("{}[{}]", path_to(report, parent, whole), index);
  if (!whole || parent == 0) return std::string(key);
  return fmt::format("{}.{}", path_to(report, parent, whole), key);
}

// One line, which is the same whatever the layout and the order of the keys.
std::string flow_text(const Node& node) {
  if (node.is(NodeType::kNull)) return "null";
  if (node.is(NodeType::kBool)) return node.integer != 0 ? "true" : "false";
  if (node.is(NodeType::kInteger)) return std::to_string(node.integer);
  const bool is_map = node.is(NodeType::kMap);
  if (!is_map && !node.is(NodeType::kList)) return std::string(node.text);
  std::vector<std::string> parts;
  parts.reserve(node.children.size());
  for (const Node& child : node.children)
    parts.push_back(is_map ? fmt::format("{}: {}", child.key, flow_text(child)) : flow_text(child));
  if (!is_map) return "[" + join(parts, ", ") + "]";
  std::ranges::sort(parts);
  return "{" + join(parts, ", ") + "}";
}

}  // namespace

Field Field::child(const Node* node, std::string_view key, uint32_t index) const {
  Field field = *this;
  field.node_ = node;
  field.step_ = report_->steps.size();
  report_->steps.emplace_back(step_, index, key);
  if (node) {
    const bool scalar = field && !field.is(NodeType::kList) && !field.is(NodeType::kMap);
    field.place_ = scalar || is(NodeType::kList) ? node->span : node->key_span;
  }
  return field;
}

Field Field::operator[](std::string_view key) const {
  return child(node_ ? node_->find(key) : nullptr, key, Report::Step::kNoIndex);
}

int32_t Field::int32(int32_t otherwise) const {
  const bool fits = is(NodeType::kInteger) && std::in_range<int32_t>(node_->integer);
  return fits ? static_cast<int32_t>(node_->integer) : otherwise;
}

std::string Field::as_one_line() const { return flow_text(node()); }

std::string Field::path() const { return path_to(*report_, step_, true); }

std::string Field::name() const {
  const auto& [parent, index, key] = report_->steps[step_];
  const std::string last = path_to(*report_, step_, false);
  return key == "name" || key == "number" ? path_to(*report_, parent, false) + "." + last : last;
}

Finding& Field::report(const ReadingRule& rule, std::string message) const {
  if (report_->findings.size() == kMaxFindings) {
    report_->findings.push_back(make_finding(
        kInputLimit,
        fmt::format("this object has more than the limit of {} findings", kMaxFindings), span()));
  }
  if (report_->findings.size() > kMaxFindings) return report_->discarded;
  Finding& finding = report_->findings.emplace_back(make_finding(rule, std::move(message), span()));
  finding.field = path();
  return finding;
}

Finding& Field::report_missing() const {
  const std::string parent = path_to(*report_, report_->steps[step_].parent, false);
  if (node_) return report(kMissingField, fmt::format("{} may not be empty", name()));
  return report(kMissingField,
                fmt::format("{} has no {}", parent, path_to(*report_, step_, false)));
}

Finding& Field::report_invalid(std::string_view fault) const {
  if (!is(NodeType::kInteger) && view().empty()) {
    return report(kInvalidValue, fmt::format("{} {}", name(), fault));
  }
  const std::string value =
      is(NodeType::kInteger) ? std::to_string(node_->integer) : in_quotes(view());
  return report(kInvalidValue, fmt::format("{} {} {}", name(), value, fault));
}

void Field::mark_not_understood() const {
  report_->not_understood.push_back({{path(), span()}, {flow_text(node()), span()}});
}

bool Field::check(TextRule rule) const {
  const Fault fault = rule(view());
  if (!fault) return true;
  Finding& finding = report_invalid(*fault);
  if (const std::string lower = to_lower(trim(view())); !lower.empty() && !rule(lower)) {
    finding.notes.push_back(fmt::format("did you mean {}?", in_quotes(lower)));
  }
  return false;
}

bool Field::require(TextRule rule) const {
  if (!view().empty()) return check(rule);
  report_missing();
  return false;
}

bool Field::check_range(int32_t least, int32_t most) const {
  if (const int32_t value = int32(least); value >= least && value <= most) return true;
  report_invalid(fmt::format("must be between {} and {}", least, most));
  return false;
}

bool Field::check_one_of(std::initializer_list<std::string_view> allowed) const {
  if (std::ranges::find(allowed, view()) != allowed.end()) return true;
  const std::vector<std::string> words(allowed.begin(), allowed.end() - 1);
  report_invalid(fmt::format("must be {} or {}", join(words, ", "), *(allowed.end() - 1))).notes =
      did_you_mean(view(), allowed);
  return false;
}

std::string in_quotes(std::string_view text) {
  size_t end = 80;
  if (text.size() <= end) return fmt::format("\"{}\"", text);
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
  return fmt::format("\"{}...\"", text.substr(0, end));
}

std::vector<std::string> did_you_mean(std::string_view word,
                                      std::span<const std::string_view> candidates) {
  const auto meant = closest(word, candidates);
  if (!meant) return {};
  return {fmt::format("did you mean {}?", in_quotes(*meant))};
}

}  // namespace minke::manifest
