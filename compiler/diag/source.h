#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace minke {

// Where a value is written. Lines and columns count from 1, and line 0 means nowhere. The column
// and the length count characters, and the length ends with the line.
struct Span {
  uint32_t line = 0;
  uint32_t column = 0;
  uint32_t length = 0;
};

template <typename T>
struct Located {
  T value{};
  Span span;
};

// One input, kept so that findings can quote it.
class Source {
 public:
  Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }

  // Without its line ending. Empty if there is no such line.
  std::string_view line(uint32_t number) const;

 private:
  std::string name_;
  std::string text_;
  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> line_starts_;
};

}  // namespace minke
