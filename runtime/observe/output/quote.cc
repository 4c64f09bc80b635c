#include "runtime/observe/output/quote.h"

#include <algorithm>
#include <cstdint>

#include "runtime/base/text.h"

namespace minke::observe {
namespace {

constexpr bool needs_backslash(char c) { return c == '"' || c == '\\'; }

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return c >= ' ' && c <= '~' && !needs_backslash(c); });
}

}  // namespace

void append_printable(std::string& out, std::string_view text) {
  if (is_plain(text)) {
    out += text;
  } else {
    out += printable(text);
  }
}

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  if (is_plain(text)) {
    out += text;
  } else {
    for (const char c : printable(text)) {
      if (needs_backslash(c)) out += '\\';
      out += c;
    }
  }
  out += '"';
}

}  // namespace minke::observe
