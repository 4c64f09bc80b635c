#include "compiler/automaton/split.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/regex_dfa.h"
#include "compiler/automaton/syntax.h"
#include "runtime/base/text.h"

namespace minke::automaton {
namespace {

// The texts, in small letters, that every path of a pattern holds.
class RequiredTexts {
 public:
  explicit RequiredTexts(const Pattern& pattern) {
    if (pattern.kind == MatchKind::kRegex) {
      if (const auto tree = parse_regex(pattern.text)) read(*tree);
    } else if (pattern.kind != MatchKind::kDefault) {
      for (const char byte : pattern.text) runs_[0] += small(byte);
    }
  }

  // Whether text follows a loop that crosses segments, as in `.*/a`. Such regexes multiply states.
  bool floats() const { return floats_; }

  // Cut to the longest that a finder reads. The empty one is always there.
  std::set<std::string> literals() const {
    std::set<std::string> literals = {""};
    for (const std::string& run : runs_) {
      const size_t last = run.size() - std::min(run.size(), kMaxLiteral);
      for (size_t at = 0; at < run.size(); at += kMaxLiteral)
        literals.insert(run.substr(std::min(at, last), kMaxLiteral));
    }
    return literals;
  }

 private:
  static char small(char byte) { return is_upper(byte) ? static_cast<char>(byte | ' ') : byte; }

  void read(const Syntax& node) {
    using enum Syntax::Kind;
    if (node.kind == kByte) return read_byte(node.bytes);
    if (node.kind == kAssertion) return;
    if (node.kind == kSequence || (node.kind == kChoice && node.children.size() == 1)) {
      for (const Syntax& child : node.children) read(child);
      return;
    }
    runs_.emplace_back();
    if (node.kind != kRepeat) return;
    const Syntax& child = node.children[0];
    if (node.min > 0) {
      read(child);
      runs_.emplace_back();
    }
    crossed_ |= node.max == Syntax::kUnbounded && child.kind == kByte && child.bytes['/'];
  }

  void read_byte(const ByteSet& bytes) {
    floats_ |= crossed_;
    std::string members;
    if (bytes.count() <= 2)
      for_each_byte(bytes, [&](int byte) { members += small(static_cast<char>(byte)); });
    if (!members.empty() && members[0] != '\0' && members[0] == members.back()) {
      runs_.back() += members[0];
    } else {
      runs_.emplace_back();
    }
  }

  std::vector<std::string> runs_ = {""};
  bool crossed_ = false, floats_ = false;
};

// The floating regexes that fit beside those left out would fill the whole budget, and leave
// the DFA too tangled for machine code. So they go as well.
void leave_out_floating(SetDfa& set, std::span<const Pattern* const> patterns,
                        const std::vector<bool>& conditional) {
  std::vector<uint32_t> left_out = set.fallback;
  std::vector<const Pattern*> kept(patterns.begin(), patterns.end());
  for (const uint32_t route : left_out) kept[route] = nullptr;
  for (uint32_t route = 0; route < kept.size(); ++route) {
    const Pattern* pattern = kept[route];
    if (pattern == nullptr || !RequiredTexts(*pattern).floats() || !gets_own_automaton(*pattern))
      continue;
    left_out.push_back(route);
    kept[route] = nullptr;
  }
  if (left_out.size() == set.fallback.size()) return;
  set = build_set_dfa(kept, conditional);
  set.fallback.insert(set.fallback.end(), left_out.begin(), left_out.end());
  std::ranges::sort(set.fallback);
}

// Each route gets the literal that the fewest others have, unless that is short enough to be in any
// path.
std::vector<Filtered> choose_literals(std::span<const Pattern* const> patterns,
                                      const std::vector<uint32_t>& routes) {
  constexpr size_t kTellingLength = 3;
  std::vector<std::set<std::string>> choices;
  std::map<std::string, size_t> users;
  for (const uint32_t route : routes) {
    choices.push_back(RequiredTexts(*patterns[route]).literals());
    for (const std::string& literal : choices.back()) ++users[literal];
  }
  const auto cost = [&](const std::string& literal) {
    return std::tuple(kTellingLength - std::min(literal.size(), kTellingLength), users.at(literal),
                      kMaxLiteral - literal.size());
  };
  std::vector<Filtered> members(routes.size());
  for (size_t i = 0; i < routes.size(); ++i) {
    members[i] = {.literal = {MatchKind::kStringPrefix, std::ranges::min(choices[i], {}, cost)},
                  .route = routes[i],
                  .has_automaton = gets_own_automaton(*patterns[routes[i]])};
  }
  return members;
}

void chain_by_literal(std::vector<Filtered>& members) {
  std::ranges::stable_sort(members, std::greater(), &Filtered::literal);
  std::vector<uint32_t> prefixes;  // Of the literal in hand, with the longest last.
  for (uint32_t at = members.size(); at-- > 0;) {
    const std::string& text = members[at].literal.text;
    while (!prefixes.empty() && !text.starts_with(members[prefixes.back()].literal.text))
      prefixes.pop_back();
    if (!prefixes.empty()) members[at].next = prefixes.back();
    prefixes.push_back(at);
  }
}

}  // namespace

bool gets_own_automaton(const Pattern& pattern) {
  if (pattern.kind != MatchKind::kRegex) return true;
  const auto dfa = regex_dfa(pattern.text);
  // So small a DFA always fits the budget of a set.
  return dfa && dfa->size() <=
                    std::min(kRegexStates, kOwnStates + kOwnStatesPerByte * pattern.text.size());
}

SplitSet split_set(std::span<const Pattern* const> patterns, const std::vector<bool>& conditional) {
  SplitSet set{.main = build_set_dfa(patterns, conditional)};
  const auto is_small = [&](uint32_t route) { return gets_own_automaton(*patterns[route]); };
  if (std::ranges::none_of(set.main.fallback, is_small)) return set;
  leave_out_floating(set.main, patterns, conditional);
  set.filtered = choose_literals(patterns, set.main.fallback);
  chain_by_literal(set.filtered);
  return set;
}

}  // namespace minke::automaton
