#include "compiler/codegen/ir_text.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace minke::codegen {
namespace {

// LLVM would make compares of so small a switch too, but slowly.
constexpr size_t kMaxCompares = 3;

std::vector<ByteRange> complement(std::span<const ByteRange> ranges) {
  std::vector<ByteRange> gaps;
  int next = 0;
  for (const auto [first, last] : ranges) {
    if (first > next) gaps.push_back({static_cast<uint8_t>(next), static_cast<uint8_t>(first - 1)});
    next = last + 1;
  }
  if (next <= UINT8_MAX) gaps.push_back({static_cast<uint8_t>(next), UINT8_MAX});
  return gaps;
}

// A range takes a subtraction more than a single byte.
size_t cost_of(std::span<const ByteRange> ranges) {
  size_t cost = 0;
  for (const auto [first, last] : ranges) cost += first == last ? 1 : 2;
  return cost;
}

}  // namespace

void IrText::begin_block(const std::string& label) {
  line("{}:", label);
  block_ = label;
}

Value IrText::address(const Cursor& at) {
  return at.offset == 0 ? at.base : let("getelementptr i8, ptr {}, i64 {}", at.base, at.offset);
}

Value IrText::load_byte(const Cursor& at) {
  return let("zext i8 {} to i32", let("load i8, ptr {}", address(at)));
}

Value IrText::is_in(const Value& number, uint32_t first, uint32_t last) {
  if (first == last) return let("icmp eq i32 {}, {}", number, first);
  return let("icmp ule i32 {}, {}", let("sub i32 {}, {}", number, first), last - first);
}

void IrText::branch_on(const Value& number, std::span<const Case> cases,
                       const std::string& otherwise) {
  if (cases.size() <= kMaxCompares) {
    for (const Case& one : cases) {
      const std::string next = &one == &cases.back() ? otherwise : fresh_name();
      line("br i1 {}, label %{}, label %{}", is_in(number, one.first, one.last), one.label, next);
      if (next != otherwise) begin_block(next);
    }
    if (cases.empty()) line("br label %{}", otherwise);
    return;
  }
  line("switch i32 {}, label %{} [", number, otherwise);
  for (const auto& [first, last, label] : cases) {
    for (uint32_t value = first; value <= last; ++value) line("i32 {}, label %{}", value, label);
  }
  line("]");
}

// Zero if the path has `text`, which is no wider than `bits`.
Value IrText::difference(const Cursor& at, std::string_view text, size_t bits) {
  uint64_t expected = 0;
  std::memcpy(&expected, text.data(), text.size());
  const Value word = let("load i{}, ptr {}, align 1", bits, address(at));
  const Value changed = let("xor i{} {}, {}", bits, word, expected);
  const size_t surplus = bits - 8 * text.size();
  return surplus == 0 ? changed : let("shl i{} {}, {}", bits, changed, surplus);
}

Value IrText::has_text(const Cursor& at, std::string_view text) {
  const size_t bits = text.size() <= sizeof(uint32_t) ? 32 : 64;
  Value changed = difference(at, text.substr(0, kWordBytes), bits);
  for (size_t done = kWordBytes; done < text.size(); done += kWordBytes) {
    const size_t start = std::min(done, text.size() - kWordBytes);  // The last word overlaps.
    changed =
        let("or i64 {}, {}", changed, difference(at + start, text.substr(start, kWordBytes), bits));
  }
  return let("icmp eq i{} {}, 0", bits, changed);
}

// A bit for each of 16 bytes.
Value IrText::lanes_in(const Value& bytes, std::span<const ByteRange> ranges) {
  Value any;
  for (const auto [first, last] : ranges) {
    const Value inside =
        first == last ? let("icmp eq <16 x i8> {}, splat (i8 {})", bytes, first)
                      : let("icmp ule <16 x i8> {}, splat (i8 {})",
                            let("sub <16 x i8> {}, splat (i8 {})", bytes, first), last - first);
    any = any.empty() ? inside : let("or <16 x i1> {}, {}", any, inside);
  }
  return let("bitcast <16 x i1> {} to i16", any);
}

Cursor IrText::skip(const Cursor& from, std::span<const ByteRange> ranges) {
  const Value start = address(from);
  const std::string before = block_, loop = fresh_name(), after = fresh_name();
  line("br label %{}", loop);
  begin_block(loop);
  const Value at = let("phi ptr [{}, %{}], [%{}.next, %{}]", start, before, loop, loop);
  const Value bytes = let("load <16 x i8>, ptr {}, align 1", at);
  const std::vector<ByteRange> others = complement(ranges);
  const Value stops = cost_of(others) <= cost_of(ranges)
                          ? lanes_in(bytes, others)
                          : let("xor i16 {}, -1", lanes_in(bytes, ranges));
  line("%{}.next = getelementptr i8, ptr {}, i64 16", loop, at);
  line("br i1 {}, label %{}, label %{}", let("icmp ne i16 {}, 0", stops), after, loop);
  begin_block(after);
  const Value count =
      let("call i64 @llvm.cttz.i64(i64 {}, i1 true)", let("zext i16 {} to i64", stops));
  return {let("getelementptr i8, ptr {}, i64 {}", at, count)};
}

}  // namespace minke::codegen
