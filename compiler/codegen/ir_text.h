// LLVM's text form, and the few idioms that a matcher is made of.
#pragma once

#include <fmt/core.h>

#include <iterator>
#include <span>
#include <string>
#include <string_view>

namespace minke::codegen {

inline constexpr size_t kWordBytes = 8;

using Value = std::string;  // An operand: a register or a constant.

// A place in the path.
struct Cursor {
  Value base;
  size_t offset = 0;

  Cursor operator+(size_t bytes) const { return {base, offset + bytes}; }
};

struct ByteRange {
  uint8_t first, last;
};

struct Case {
  uint32_t first, last;
  std::string label;
};

class IrText {
 public:
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
    text_ += '\n';
  }

  // An instruction with a result.
  template <typename... Args>
  Value let(fmt::format_string<Args...> format, Args&&... args) {
    Value name = "%" + fresh_name();
    text_.append(name).append(" = ");
    line(format, std::forward<Args>(args)...);
    return name;
  }

  std::string fresh_name() { return fmt::format("v{}", names_++); }

  void begin_block(const std::string& label);

  Value address(const Cursor& at);
  Value load_byte(const Cursor& at);
  Value is_in(const Value& number, uint32_t first, uint32_t last);

  // Ends the block.
  void branch_on(const Value& number, std::span<const Case> cases, const std::string& otherwise);

  // Whether the path has this text here. Compares whole words, and does not branch.
  Value has_text(const Cursor& at, std::string_view text);

  // Moves on, 16 bytes at a time, to the first byte outside these ascending ranges.
  Cursor skip(const Cursor& from, std::span<const ByteRange> ranges);

  std::string take() { return std::move(text_); }

 private:
  Value difference(const Cursor& at, std::string_view text, size_t bits);
  Value lanes_in(const Value& bytes, std::span<const ByteRange> ranges);

  std::string text_;
  std::string block_;
  size_t names_ = 0;
};

}  // namespace minke::codegen
