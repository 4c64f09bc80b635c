#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include <vector>
#include "runtime/base/limits.h"
#include "runtime/base/result.h"

namespace re2 {
class RE2;
}

namespace minke {

// A path regex as RE2 reads it: over bytes, with `.` for any byte, anchored at the start and open
// at the end. This is the definition that the automata are held to. Safe to share between threads.
class Regex {
 public:
  // RE2 keeps its program and its cache of states within `memory`, and matches more slowly when the
  // cache is too small. A program that does not fit gets what it needs, up to kMaxRegexBytes, so
  // `memory` never decides whether a regex is valid.
  static Result<Regex> compile(std::string_view text, size_t memory = kMaxRegexBytes);

  bool matches(std::string_view path) const;

  // The length of the match that a backtracking engine would find.
  std::optional<size_t> match_length(std::string_view path) const;

  // What each group captures in the first match, which may start anywhere. None without a match.
  std::vector<std::string_view> groups_in(std::string_view path) const;

  const re2::RE2& re2() const { return *re2_; }

 private:
  std::shared_ptr<const re2::RE2> re2_;
};

}  // namespace minke
