#include "compiler/objects/words.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace minke {

bool has_word(std::string_view words, std::string_view word) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = words.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.contains(part); });
}

std::vector<std::string> comma_items(std::string_view list) {
  std::vector<std::string> items;
  for (const std::string_view item : split(list, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

bool replace_all(std::string& text, std::string_view part, std::string_view by) {
  size_t at = text.find(part);
  const bool is_found = at != std::string::npos;
  for (; at != std::string::npos; at = text.find(part, at + by.size()))
    text.replace(at, part.size(), by);
  return is_found;
}

}  // namespace minke
