#include "compiler/repository/places.h"

#include <algorithm>

#include "compiler/diag/excerpt.h"
#include "runtime/base/text.h"

namespace minke::repository {
namespace {

bool is_delimiter(std::string_view line, size_t at) {
  return at >= line.size() || std::string_view(" \t\"',[]{}=:").contains(line[at]);
}

// Whether the text before a value ends in `key:`.
bool follows_key(std::string_view before, std::string_view key) {
  before = before.substr(0, before.find_last_not_of(" \t\"'") + 1);
  if (!before.ends_with(':')) return false;
  return before.substr(0, before.find_last_not_of(":\"'") + 1).ends_with(key);
}

}  // namespace

Span find_value(const Place& from, std::string_view text, std::string_view key) {
  if (!from.source || text.empty()) return {};
  const std::string_view all = from.source->text();
  const std::string_view first = from.source->raw_line(from.span.line);
  const size_t begin = first.data() == nullptr ? 0 : first.data() - all.data();
  for (size_t at = begin; (at = all.find(text, at)) != std::string_view::npos; ++at) {
    const size_t start = all.rfind('\n', at) + 1;
    const std::string_view line = all.substr(start, all.find_first_of("\r\n", at) - start);
    const std::string_view before = line.substr(0, at - start);
    const bool stands_alone = (before.empty() || is_delimiter(line, before.size() - 1)) &&
                              is_delimiter(line, before.size() + text.size());
    if (!stands_alone || trim(before).starts_with('#')) continue;
    if (!key.empty() && !follows_key(before, key)) continue;
    const auto lines_before = std::ranges::count(all.substr(begin, start - begin), '\n');
    return {static_cast<uint32_t>((begin == 0 ? 1 : from.span.line) + lines_before),
            count_characters(before) + 1, count_characters(text)};
  }
  return {};
}

Place place_of(const Place& from, std::string_view text) {
  const Span span = find_value(from, text);
  return span.line == 0 ? from : Place{from.source, span};
}

}  // namespace minke::repository
