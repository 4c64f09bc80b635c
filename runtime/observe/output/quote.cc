#include "runtime/observe/output/quote.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "runtime/base/text.h"

namespace minke::observe {
namespace {

constexpr bool needs_backslash(char c) { return c == '"' || c == '\\'; }

// Tests eight bytes at once. A carry can only come from a byte that is not plain itself.
bool are_plain(const char* eight) {
  constexpr uint64_t kEach = 0x0101010101010101;
  uint64_t word = 0;
  std::memcpy(&word, eight, sizeof word);
  const uint64_t below_space = word - kEach * ' ';
  const uint64_t above_tilde = word | (word + kEach);
  const uint64_t backslashed = ((word ^ kEach * '"') - kEach) | ((word ^ kEach * '\\') - kEach);
  return ((below_space | above_tilde | backslashed) & kEach * 0x80) == 0;
}

}  // namespace

bool is_plain(std::string_view text) {
  if (text.size() < 8) {
    return std::ranges::all_of(text,
                               [](char c) { return c >= ' ' && c <= '~' && !needs_backslash(c); });
  }
  for (size_t at = 0; at + 8 < text.size(); at += 8) {
    if (!are_plain(&text[at])) return false;
  }
  return are_plain(&text[text.size() - 8]);
}

std::string in_quotes(std::string_view text) {
  if (is_plain(text)) return std::string("\"").append(text) += '"';
  std::string quoted = "\"";
  for (const char c : printable(text)) {
    if (needs_backslash(c)) quoted += '\\';
    quoted += c;
  }
  return quoted += '"';
}

}  // namespace minke::observe
