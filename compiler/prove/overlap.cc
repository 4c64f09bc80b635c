#include "compiler/prove/overlap.h"

#include <algorithm>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/regex_dfa.h"
#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/stems.h"
#include "compiler/prove/witness.h"
#include "runtime/base/hash.h"
#include "runtime/base/memo.h"

namespace minke::prove {
namespace {

bool is_regex(const Pattern& pattern) { return pattern.kind == MatchKind::kRegex; }

// Whether a literal pattern matches every path that starts with `text`.
bool covers_all_after(const Pattern& literal, std::string_view text) {
  const std::string_view own = literal.text;
  if (literal.kind == MatchKind::kExact) return false;
  if (own.empty() || own == "/") return true;
  return text.starts_with(own) &&
         (literal.kind != MatchKind::kPrefix || text.substr(own.size()).starts_with('/'));
}

bool matches_literal(const Pattern& literal, std::string_view path) {
  return literal.text == path || covers_all_after(literal, path);
}

bool includes(const Pattern& outer, const Pattern& inner) {
  if (inner.kind == MatchKind::kExact) return matches_literal(outer, inner.text);
  if (inner.kind != MatchKind::kPrefix) return covers_all_after(outer, inner.text);
  return matches_literal(outer, inner.text) && covers_all_after(outer, inner.text + "/");
}

// Of two literal patterns that share a path, one includes the other.
Overlap compare_literals(const Pattern& first, const Pattern& second) {
  if (includes(first, second)) return Overlap::kOther;
  return includes(second, first) ? Overlap::kNarrower : Overlap::kNone;
}

// For a regex that is past the state budget.
Overlap compare_stems(const Pattern& first, const Pattern& second) {
  if (first.kind == MatchKind::kExact) return Overlap::kNarrower;
  const std::string_view stem = stem_of(first);
  const bool inside = !is_regex(second) && stem.size() > 1 && stem.size() > second.text.size() &&
                      covers_all_after(second, stem);
  return inside ? Overlap::kNarrower : Overlap::kOther;
}

Overlap compare_automata(const Pattern& first, const Pattern& second) {
  const auto a = automaton::build_set_dfa(std::array{&first});
  const auto b = automaton::build_set_dfa(std::array{&second});
  if (!a.fallback.empty() || !b.fallback.empty()) return compare_stems(first, second);
  const auto witnesses = find_witnesses(Space::kPaths, {{&a.dfa}, {&b.dfa}});
  if (!witnesses) return compare_stems(first, second);
  const auto exists = [&](bool in_first, bool in_second) {
    return std::ranges::any_of(*witnesses, [&](const Witness& witness) {
      return (witness.answers[0] != kNoMatch) == in_first &&
             (witness.answers[1] != kNoMatch) == in_second;
    });
  };
  if (!exists(true, true)) return Overlap::kNone;
  return !exists(true, false) && exists(false, true) ? Overlap::kNarrower : Overlap::kOther;
}

size_t state_count(const Pattern& pattern) {
  if (!is_regex(pattern)) return pattern.text.size() + 2;
  const auto dfa = automaton::regex_dfa(pattern.text);
  return dfa ? dfa->size() : 1;
}

}  // namespace

Overlap compare_patterns(const Pattern& first, const Pattern& second) {
  if (!is_regex(first) && !is_regex(second)) return compare_literals(first, second);
  const std::string_view a = stem_of(first), b = stem_of(second);
  if (!a.starts_with(b) && !b.starts_with(a)) return Overlap::kNone;
  static Memo<Overlap> memo(8 << 20);  // sync asks again in every build.
  const auto key = [](const Pattern& pattern) {
    return fingerprint(pattern.text) + static_cast<char>(pattern.kind);
  };
  return memo.get(key(first) + key(second), [&] { return compare_automata(first, second); });
}

size_t comparison_cost(const Pattern& first, const Pattern& second) {
  if (!is_regex(first) && !is_regex(second)) return 1;
  return std::min(state_count(first) * state_count(second), automaton::kProofStates);
}

}  // namespace minke::prove
