#include "compiler/diag/excerpt.h"

#include <algorithm>

namespace minke {
namespace {

bool starts_character(char c) { return (c & 0xC0) != 0x80; }

}  // namespace

Excerpt Excerpts::at(const Source& source, Span span) {
  const std::string_view line = source.line(span.line);
  const uint32_t column = std::max(span.column, 1U);
  if (line.data() != line_ || column < column_) *this = {};
  line_ = line.data();
  offset_ += first_characters(line.substr(offset_), column - column_).size();
  column_ = column;
  const std::string_view marked = first_characters(line.substr(offset_), span.length);
  return {line.substr(0, offset_), marked, line.substr(offset_ + marked.size())};
}

uint32_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

std::string_view first_characters(std::string_view text, size_t count) {
  size_t end = 0;
  while (end < text.size() && (!starts_character(text[end]) || count-- > 0)) ++end;
  return text.substr(0, end);
}

std::string_view last_characters(std::string_view text, size_t count) {
  size_t start = text.size();
  while (start > 0 && count > 0) count -= starts_character(text[--start]) ? 1 : 0;
  return text.substr(start);
}

}  // namespace minke
