// What a request's target is matched as, and what is forwarded for it.
//
// The aim is that no backend is led outside the route that chose it. So dot segments are resolved
// in what is forwarded too, and a ".." that backends disagree about is refused.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace minke {

// Why a target gets 400.
enum class PathFault : uint8_t { kNone, kNotAbsolute, kBrokenEscape, kNul, kFragment, kHiddenDots };

std::string_view describe(PathFault fault);

// Reuse one for many requests, and it stops allocating.
class RequestPath {
 public:
  // `target` is a path with its query. It must outlive the use of this object's results.
  PathFault assign(std::string_view target);

  // Decoded but for %2F and %25, with single slashes and no dot segments. A NUL and kPathPadding
  // readable bytes follow it, as the matchers need.
  std::string_view normal() const { return {normal_.data(), normal_size_}; }

  // The path as it came or, if it had a dot segment, the segments that remain, each as it was
  // spelt.
  std::string_view spelt() const { return resolved_dots_ ? std::string_view(respelt_) : raw_; }

  // With its "?", or empty.
  std::string_view query() const { return query_; }

 private:
  PathFault normalize();

  std::string_view raw_;
  std::string_view query_;
  std::string normal_;
  size_t normal_size_ = 0;
  std::string respelt_;
  bool resolved_dots_ = false;
};

// Appends `prefix`, and then what is left of the path `spelt` once the first `strip` bytes of its
// normal form are gone. False if stripping would lay bare a "..".
bool replace_prefix(std::string_view normal, std::string_view spelt, size_t strip,
                    std::string_view prefix, std::string& out);

// A rule's Exact or Prefix path, decoded as requests are. A "%" that starts no escape stands for
// itself.
std::string decode_rule_path(std::string_view path);

// The spelling in a URL of a path that is already normal.
std::string encode_path(std::string_view normal);

}  // namespace minke
