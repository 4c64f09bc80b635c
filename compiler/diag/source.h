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

  // Without its line ending. Empty if there is no such line, or if it is concealed.
  std::string_view line(uint32_t number) const;
  // Even if it is concealed, so never for output.
  std::string_view raw_line(uint32_t number) const;

  // Marks lines that may hold a Secret's contents. Another object may share them, as in JSON on one
  // line, so this is the source's to know.
  void conceal(uint32_t first_line, uint32_t last_line) const;
  bool is_concealed(uint32_t number) const;

 private:
  std::string name_;
  std::string text_;
  mutable std::once_flag indexed_;
  mutable std::vector<uint32_t> line_starts_;
  mutable std::mutex concealed_mutex_;
  mutable std::vector<bool> concealed_;
};

}  // namespace minke
