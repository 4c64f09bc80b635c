// For property tests: random patterns, paths that nearly match them, and the answer by definition.
#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "runtime/model/pattern.h"
#include "runtime/model/regex.h"
#include "runtime/model/target.h"

namespace minke::automaton {

// Patterns in order, each tried by itself.
class SampleSet {
 public:
  explicit SampleSet(std::vector<Pattern> patterns) : patterns_(std::move(patterns)) {
    for (const Pattern& pattern : patterns_) {
      regexes_.push_back(pattern.kind == MatchKind::kRegex ? Regex::compile(pattern.text).value()
                                                           : Regex());
    }
  }

  const std::vector<Pattern>& patterns() const { return patterns_; }

  std::vector<const Pattern*> pointers() const {
    std::vector<const Pattern*> result;
    result.reserve(patterns_.size());
    for (const Pattern& pattern : patterns_) result.push_back(&pattern);
    return result;
  }

  bool matches(size_t route, const std::string& path) const {
    const auto& [kind, text] = patterns_[route];
    if (kind == MatchKind::kRegex) return regexes_[route].matches(path);
    if (kind == MatchKind::kStringPrefix) return path.starts_with(text);
    if (kind == MatchKind::kPrefix && path.starts_with(text + "/")) return true;
    return kind == MatchKind::kDefault || path == text;
  }

  uint32_t first_match(const std::string& path) const {
    for (uint32_t route = 0; route < patterns_.size(); ++route) {
      if (matches(route, path)) return route;
    }
    return kNoMatch;
  }

  // A matcher's answer, once the regexes that it leaves out have had their turn.
  uint32_t with_fallback(uint32_t answer, const std::vector<uint32_t>& fallback,
                         const std::string& path) const {
    for (const uint32_t route : fallback) {
      if (route < answer && matches(route, path)) return route;
    }
    return answer;
  }

 private:
  std::vector<Pattern> patterns_;
  std::vector<Regex> regexes_;
};

class Sampler {
 public:
  explicit Sampler(uint32_t seed) : random_(seed) {}

  size_t below(size_t bound) { return random_() % bound; }

  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  // Also remembers, for path(), a text that each pattern is likely to match.
  SampleSet set(size_t size) {
    likely_.clear();
    std::vector<Pattern> patterns;
    while (patterns.size() < size) patterns.push_back(below(3) == 0 ? regex() : literal());
    if (below(3) == 0) patterns.push_back({MatchKind::kDefault, ""});
    return SampleSet(std::move(patterns));
  }

  std::string path() {
    std::string text = pick(likely_);
    for (size_t edits = below(3); edits > 0; --edits) edit(text);
    return text;
  }

 private:
  std::string word() {
    static const std::vector<std::string> kWords = {"a",
                                                    "b",
                                                    "api",
                                                    "v1",
                                                    "v2",
                                                    "users",
                                                    "user",
                                                    "7",
                                                    "A",
                                                    "\xc3\xa9",
                                                    "a-rather-long-name-for-a-segment"};
    return pick(kWords);
  }

  Pattern literal() {
    std::string text;
    for (size_t n = 1 + below(4); n > 0; --n) text += "/" + word();
    likely_.push_back(text);
    return {static_cast<MatchKind>(below(3)), text};
  }

  Pattern regex() {
    static const std::vector<std::pair<std::string, std::string>> kParts = {
        {"[^/]+", "some-name"},
        {"\\d+", "2024"},
        {"(v1|v2)", "v2"},
        {".*\\.png", "x/y.png"},
        {"[a-f]{2,4}", "cafe"},
        {"(?i:api)", "aPI"},
        {"\\w*\\b", "a_1"},
        {"(a|ab)*", "aab"},
        {"(xyz)*", "xyzxyz"},
        {"[^/.?]*", "index"},
        {"[\\x80-\\xff]+", "\xc3\xa9"},
        {"(/|$)", ""},
        {"[0-9a-f-]+", "0a-1b"}};
    std::string text, likely;
    for (size_t n = 1 + below(4); n > 0; --n) {
      const std::string plain = word();
      const auto [part, example] = below(2) == 0 ? pick(kParts) : std::pair(plain, plain);
      text += "/" + part;
      likely += "/" + example;
    }
    likely_.push_back(likely);
    return {MatchKind::kRegex, below(2) == 0 ? text + "$" : text};
  }

  void edit(std::string& text) {
    const size_t at = below(text.size() + 1);
    const auto any_byte = static_cast<char>(1 + below(255));
    switch (below(7)) {
      case 0:
        text.resize(at);
        break;
      case 1:
        text.insert(at, 1, any_byte);
        break;
      case 2:
        text.replace(at, 1, 1, any_byte);
        break;
      case 3:
        text.erase(at, 1);
        break;
      case 4:
        text += "/" + word();
        break;
      case 5:
        text += pick(likely_);
        break;
      default:
        text.insert(at, below(below(20) == 0 ? 5000 : 70), at < text.size() ? text[at] : 'a');
    }
  }

  std::mt19937 random_;
  std::vector<std::string> likely_;
};

}  // namespace minke::automaton
