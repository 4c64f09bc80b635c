#include "compiler/prove/stems.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke::prove {

bool may_have_outer_choice(std::string_view regex) {
  if (!regex.contains('|')) return false;
  for (const char* hard : {"\\Q", "\\c", "[:", "[]", "[^]", "#"}) {
    if (regex.contains(hard)) return true;
  }
  int depth = 0;
  bool in_class = false;
  for (size_t i = 0; i < regex.size(); ++i) {
    const char c = regex[i];
    if (c == '\\') ++i;
    in_class = c == '[' || (in_class && c != ']');
    if (in_class) continue;
    depth += (c == '(') - (c == ')');
    if (c == '|' && depth <= 0) return true;
  }
  return false;
}

std::string_view stem_of(const Pattern& pattern) {
  std::string_view text = pattern.text;
  if (pattern.kind == MatchKind::kDefault) return "";
  if (pattern.kind != MatchKind::kRegex) return text;
  if (may_have_outer_choice(text)) return "";
  if (text.starts_with('^')) text.remove_prefix(1);
  const auto is_plain = [](char c) { return is_alnum(c) || c == '/' || c == '-' || c == '_'; };
  const size_t length = std::ranges::find_if_not(text, is_plain) - text.begin();
  // What follows may make the last byte optional, even from behind a flag group.
  return text.substr(0, length == text.size() || length == 0 ? length : length - 1);
}

StemSet::StemSet(std::vector<std::string_view> stems) {
  std::ranges::sort(stems);
  for (const std::string_view stem : stems) {
    if (stems_.empty() || !stem.starts_with(stems_.back())) stems_.push_back(stem);
  }
}

bool StemSet::may_overlap(const Pattern& pattern) const {
  const std::string_view stem = stem_of(pattern);
  const auto after = std::ranges::lower_bound(stems_, stem);
  return (after != stems_.end() && after->starts_with(stem)) ||
         (after != stems_.begin() && stem.starts_with(after[-1]));
}

}  // namespace minke::prove
