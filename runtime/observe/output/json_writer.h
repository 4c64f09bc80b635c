#pragma once

#include <charconv>
#include <string>
#include <string_view>

#include "runtime/observe/output/quote.h"

namespace minke::observe {

// Appends JSON to a string. Log lines and spans come at the rate of requests, where building a tree
// for each would cost as much as the proxying. Within an array, and at the top, keys are empty.
class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  template <typename Members>
  void object(std::string_view key, Members members) {
    nest(key, '{', members, '}');
  }

  template <typename Items>
  void array(std::string_view key, Items items) {
    nest(key, '[', items, ']');
  }

  void text(std::string_view key, std::string_view value) { append_quoted(start(key), value); }

  void text_if_any(std::string_view key, std::string_view value) {
    if (!value.empty()) text(key, value);
  }

  template <typename Number>
  void number(std::string_view key, Number value) {
    char digits[32];
    start(key).append(digits, std::to_chars(digits, std::end(digits), value).ptr);
  }

  void boolean(std::string_view key, bool value) { start(key) += value ? "true" : "false"; }

 private:
  std::string& start(std::string_view key) {
    if (!first_) out_ += ',';
    first_ = false;
    if (key.empty()) return out_;
    append_quoted(out_, key);
    return out_ += ':';
  }

  template <typename Inside>
  void nest(std::string_view key, char open, Inside& inside, char close) {
    start(key) += open;
    first_ = true;
    inside();
    first_ = false;
    out_ += close;
  }

  std::string& out_;
  bool first_ = true;
};

}  // namespace minke::observe
