#pragma once

#include <string_view>

#include "compiler/diag/source.h"

namespace minke {

// A line in three parts. All are empty if the line is concealed.
struct Excerpt {
  std::string_view before;
  std::string_view marked;
  std::string_view after;
};

// Finds spans in their lines. It goes on from the last one, so that many findings in order on one
// long line, as in JSON, take one pass over it.
class Excerpts {
 public:
  Excerpt at(const Source& source, Span span);

 private:
  const char* line_ = nullptr;
  uint32_t column_ = 1;
  size_t offset_ = 0;
};

uint32_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, size_t count);
std::string_view last_characters(std::string_view text, size_t count);

}  // namespace minke
