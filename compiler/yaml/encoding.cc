#include "compiler/yaml/encoding.h"

#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>

namespace minke::manifest {
namespace {

std::string transcode(std::string& bytes, const char* encoding, size_t unit) {
  iconv_t opened = ::iconv_open("UTF-8", encoding);
  if (opened == reinterpret_cast<iconv_t>(-1)) return std::move(bytes);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
  std::string text;
  text.reserve(bytes.size() / unit);
  char* in = bytes.data();
  for (size_t left = bytes.size(); left > 0;) {
    char chunk[16 << 10];
    char* out = chunk;
    size_t room = sizeof chunk;
    const bool stopped = ::iconv(opened, &in, &left, &out, &room) == static_cast<size_t>(-1);
    const bool invalid = stopped && errno != E2BIG;
    text.append(chunk, out);
    if (invalid) {
      text += "\uFFFD";
      in += std::min(unit, left);
      left -= std::min(unit, left);
    }
  }
  return text;
}

}  // namespace

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return transcode(bytes, "UTF-16", 2);
  }
  if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  if (!bytes.contains('\n')) std::ranges::replace(bytes, '\r', '\n');
  return simdjson::validate_utf8(bytes) ? std::move(bytes) : transcode(bytes, "UTF-8", 1);
}

bool is_ascii(std::string_view text) {
  constexpr size_t kBlock = 64;  // A fixed size, which the compiler turns into vector instructions.
  uint8_t bits = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    for (size_t i = 0; i < kBlock; ++i) bits |= text[i];
  }
  for (const char c : text) bits |= c;
  return bits < 0x80;
}

}  // namespace minke::manifest
