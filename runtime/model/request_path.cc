#include "runtime/model/request_path.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/base/text.h"
#include "runtime/model/target.h"

namespace minke {
namespace {

// The byte that the escape at the start of `text` stands for, or -1.
int escaped_byte(std::string_view text) {
  if (text.size() < 3 || hex_value(text[1]) < 0 || hex_value(text[2]) < 0) return -1;
  return hex_value(text[1]) * 16 + hex_value(text[2]);
}

// Decoding these two would make a new segment or a new escape.
bool stays_escaped(int byte) { return byte == '/' || byte == '%'; }

void append_decoded(int byte, std::string& out) {
  if (stays_escaped(byte)) {
    out += byte == '/' ? "%2F" : "%25";
  } else {
    out += static_cast<char>(byte);
  }
}

PathFault decode_segment(std::string_view segment, std::string& out) {
  for (size_t i = 0; i < segment.size(); ++i) {
    const int byte =
        segment[i] == '%' ? escaped_byte(segment.substr(i)) : static_cast<uint8_t>(segment[i]);
    if (byte < 0) return PathFault::kBrokenEscape;
    if (byte == 0) return PathFault::kNul;
    if (segment[i] == '%') i += 2;
    append_decoded(byte, out);
  }
  return PathFault::kNone;
}

constexpr std::array<std::string_view, 4> kSeparators = {"/", "%2F", "\\", ";"};

bool starts_with_dots(std::string_view decoded) {
  if (!decoded.starts_with("..")) return false;
  const std::string_view after = decoded.substr(2);
  return after.empty() ||
         std::ranges::any_of(kSeparators, [&](auto s) { return after.starts_with(s); });
}

// True if some backends would find a ".." segment in this one, which starts with its slash.
bool hides_dots(std::string_view decoded) {
  for (size_t at = 0; (at = decoded.find("..", at)) != std::string_view::npos; ++at) {
    const std::string_view before = decoded.substr(0, at);
    if (starts_with_dots(decoded.substr(at)) &&
        std::ranges::any_of(kSeparators, [&](auto s) { return before.ends_with(s); })) {
      return true;
    }
  }
  return false;
}

// True if the path is its own normal form for the plainest of reasons. It has no early exit, so
// that the compiler can use vector instructions.
bool is_plain(std::string_view path) {
  uint8_t suspect = 0;
  for (size_t i = 1; i < path.size(); ++i) {
    const char c = path[i];
    const char before = path[i - 1];
    suspect |= (c == '%') | (c == '\0') |
               (((before == '/') | (before == '.')) & ((c == '/') | (c == '.')));
  }
  return suspect == 0;
}

void drop_last_segment(std::string& path) {
  if (!path.empty()) path.resize(path.rfind('/'));
}

// Where `spelt` stands once `count` bytes of its normal form are passed. Escapes are never split.
size_t spelt_offset(std::string_view spelt, size_t count) {
  size_t at = 0;
  for (size_t passed = 0; passed < count && at < spelt.size();) {
    if (spelt[at] == '%') {
      passed += stays_escaped(escaped_byte(spelt.substr(at))) ? 3 : 1;
      at += 3;
    } else {
      ++passed;
      at = spelt[at] == '/' ? std::min(spelt.find_first_not_of('/', at), spelt.size()) : at + 1;
    }
  }
  return at;
}

}  // namespace

std::string_view describe(PathFault fault) {
  constexpr std::array kTexts = {
      "",
      "the path does not start with /",
      "the path has a % that starts no escape",
      "the path holds a NUL",
      "the target holds a #",
      "the path has a .. that only some backends would take for a segment",
  };
  return kTexts[static_cast<size_t>(fault)];
}

PathFault RequestPath::assign(std::string_view target) {
  if (!target.starts_with('/')) return PathFault::kNotAbsolute;
  if (target.contains('#')) return PathFault::kFragment;
  raw_ = target.substr(0, target.find('?'));
  query_ = target.substr(raw_.size());
  resolved_dots_ = false;
  const bool plain = is_plain(raw_);
  if (!plain) {
    if (const PathFault fault = normalize(); fault != PathFault::kNone) return fault;
  }
  normal_size_ = plain ? raw_.size() : normal_.size();
  if (normal_.size() <= normal_size_ + kPathPadding)
    normal_.resize(normal_size_ + 1 + kPathPadding);
  if (plain) std::memcpy(normal_.data(), raw_.data(), raw_.size());
  normal_[normal_size_] = '\0';
  return PathFault::kNone;
}

PathFault RequestPath::normalize() {
  normal_.clear();
  respelt_.clear();
  bool ends_in_slash = false;
  for (std::string_view rest = raw_; !rest.empty();) {
    const std::string_view segment = rest.substr(0, rest.find('/', 1));
    rest.remove_prefix(segment.size());
    const size_t start = normal_.size();
    normal_ += '/';
    if (const auto fault = decode_segment(segment.substr(1), normal_); fault != PathFault::kNone)
      return fault;

    const std::string_view decoded = std::string_view(normal_).substr(start);
    const bool parent = decoded == "/..";
    ends_in_slash = parent || decoded == "/." || decoded == "/";
    if (!ends_in_slash) {
      if (hides_dots(decoded)) return PathFault::kHiddenDots;
      respelt_ += segment;
      continue;
    }
    resolved_dots_ |= decoded != "/";
    normal_.resize(start);
    if (parent) {
      drop_last_segment(normal_);
      drop_last_segment(respelt_);
    }
  }
  if (ends_in_slash) {
    normal_ += '/';
    respelt_ += '/';
  }
  return PathFault::kNone;
}

bool replace_prefix(std::string_view normal, std::string_view spelt, size_t strip,
                    std::string_view prefix, std::string& out) {
  std::string_view rest = spelt.substr(spelt_offset(spelt, strip));
  if (strip > 0 && !rest.starts_with('/')) {
    std::string first_segment;
    decode_segment(rest.substr(0, rest.find('/')), first_segment);
    if (starts_with_dots(first_segment)) return false;
  }
  if (rest.starts_with('/')) rest.remove_prefix(1);

  // With nothing left, the request decides whether a slash ends the path.
  const std::string_view stem =
      prefix.ends_with('/') ? prefix.substr(0, prefix.size() - 1) : prefix;
  const bool slash_ends = normal == "/" ? prefix.ends_with('/') : normal.ends_with('/');
  out += stem;
  if (stem.empty() || !rest.empty() || slash_ends) out += '/';
  out += rest;
  return true;
}

std::string decode_rule_path(std::string_view path) {
  std::string decoded;
  for (size_t i = 0; i < path.size(); ++i) {
    if (path[i] != '%') {
      decoded += path[i];
    } else if (const int byte = escaped_byte(path.substr(i)); byte > 0) {
      append_decoded(byte, decoded);
      i += 2;
    } else {
      append_decoded('%', decoded);
    }
  }
  return decoded;
}

std::string encode_path(std::string_view normal) {
  std::string encoded;
  for (const char c : normal) {
    if (is_alnum(c) || std::string_view("/%-._~!$&'()*+,;=:@").contains(c)) {
      encoded += c;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<uint8_t>(c));
    }
  }
  return encoded;
}

}  // namespace minke
