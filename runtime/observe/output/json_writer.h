#pragma once

#include <string_view>

#include "runtime/net/buffer.h"
#include "runtime/observe/output/quote.h"

namespace minke::observe {

// Appends JSON to a buffer. Log lines and spans come at the rate of requests, where building a tree
// for each would cost as much as the proxying. Within an array, and at the top, keys are empty.
class JsonWriter {
 public:
  // It is written as it stands, so it can only be a literal.
  struct Key {
    consteval Key(const char* literal) : text(literal) {}  // NOLINT(google-explicit-constructor)
    std::string_view text;
  };

  explicit JsonWriter(net::Buffer& out) : out_(out) {}

  template <typename Members>
  void object(Key key, Members members) {
    nest(key, "{", members, "}");
  }

  template <typename Items>
  void array(Key key, Items items) {
    nest(key, "[", items, "]");
  }

  [[gnu::always_inline]] void text(Key key, std::string_view value) {
    start(key);
    quote(value);
  }

  [[gnu::always_inline]] void text_if_any(Key key, std::string_view value) {
    if (!value.empty()) text(key, value);
  }

  // For a key that is not known beforehand.
  void text_under(std::string_view key, std::string_view value) {
    text("", key);
    out_.append(":");
    quote(value);
  }

  [[gnu::always_inline]] void number(Key key, uint64_t value) {
    start(key);
    out_.append_number(value);
  }

  // `count` / 1000, with no needless digit.
  [[gnu::always_inline]] void thousandths(Key key, uint64_t count) {
    number(key, count / 1000);
    const auto digit = [&](int unit) { return static_cast<char>('0' + count / unit % 10); };
    const char fraction[] = {'.', digit(100), digit(10), digit(1)};
    const size_t size = count % 10 != 0 ? 4 : count % 100 != 0 ? 3 : count % 1000 != 0 ? 2 : 0;
    std::ranges::copy(fraction, out_.reserve(sizeof fraction));
    out_.commit(size);
  }

 private:
  // Inlined, a key is copied with a move or two.
  [[gnu::always_inline]] void start(Key key) {
    if (!std::exchange(first_, false)) out_.append(",");
    if (!key.text.empty()) out_.append("\"", key.text, "\":");
  }

  void quote(std::string_view value) {
    is_plain(value) ? out_.append("\"", value, "\"") : out_.append(in_quotes(value));
  }

  template <typename Inside>
  void nest(Key key, std::string_view open, Inside& inside, std::string_view close) {
    start(key);
    out_.append(open);
    first_ = true;
    inside();
    first_ = false;
    out_.append(close);
  }

  net::Buffer& out_;
  bool first_ = true;
};

}  // namespace minke::observe
