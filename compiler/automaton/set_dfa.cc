// Each regex gets a DFA of its own, and a literal path is one already: its state is a position in
// its text. A state of the set is the list of routes that are still undecided, each with its own
// state, and the first route that is sure to match. Routes after that one are dropped, which keeps
// the lists short and the states few.
//
// A state that holds a literal path is reached by just one string. So there are no more such states
// than bytes of literal text, and they need no look-up. Only the others can multiply. When they
// pass the budget, the regexes that vary most among them are left to RE2, and the work starts
// again.

#include "compiler/automaton/set_dfa.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include <map>
#include "compiler/automaton/budget.h"
#include "compiler/automaton/byte_set.h"
#include "compiler/automaton/regex_dfa.h"
#include "compiler/automaton/state_table.h"

namespace minke::automaton {
namespace {

struct Operand {
  const Pattern* pattern = nullptr;  // Null if it takes no part.
  std::shared_ptr<const Dfa> regex;
  bool is_conditional = false;
};

class SetBuilder {
 public:
  explicit SetBuilder(std::span<const Operand> operands) : operands_(operands) {
    for (const auto& [pattern, regex, is_conditional] : operands) {
      if (!pattern) continue;
      max_states_ += regex ? kSetStatesPerRegexState * regex->size() : kSetStatesPerLiteral;
      max_work_ += kSetWorkPerInputState * (regex ? regex->size() : pattern->text.size());
    }
  }

  std::optional<Dfa> build() {
    successors_.resize(1);
    successors_[0].reset(kNoMatch, lists_.intern(std::span<const uint32_t>()));
    for (uint32_t route = 0; route < operands_.size(); ++route) {
      if (operands_[route].pattern) enter(successors_[0], route, kStart);
    }
    number(successors_[0]);
    for (StateId state = 0; state < states_.size(); ++state) {
      if (states_.interned() > max_states_ || work_ > max_work_) return std::nullopt;
      expand(state);
    }
    return std::move(dfa_);
  }

  size_t work() const { return work_; }

  std::vector<std::vector<uint32_t>> take_candidates() { return std::move(candidates_); }

  // After a failure: the regexes to leave out, at least `at_least` if so many had a part in it.
  std::vector<uint32_t> offenders(size_t at_least) const {
    std::vector<Blame> blames = blame_regexes();
    std::ranges::sort(blames, std::greater());
    const size_t worst = std::ranges::count_if(
        blames, [&](const Blame& blame) { return 2 * blame.variety >= blames[0].variety; });
    blames.resize(std::min(blames.size(), std::max(at_least, worst / 2)));
    std::vector<uint32_t> routes(blames.size());
    std::ranges::transform(blames, routes.begin(), &Blame::route);
    return routes;
  }

 private:
  // A state's description: the route that is sure to match, the list of conditional routes that are
  // too, and then pairs of a route and its state.
  struct Description {
    std::vector<uint32_t> words;
    std::vector<uint32_t> newly_sure;  // Conditional routes that are not yet in its list.
    bool has_literal = false;

    void reset(uint32_t sure, uint32_t list) {
      words.assign({sure, list});
      newly_sure.clear();
      has_literal = false;
    }
  };

  struct Blame {
    size_t variety;  // States of the set in which the regex is not in its most common state.
    uint32_t route;

    auto operator<=>(const Blame&) const = default;
  };

  template <typename Visit>
  void for_each_member(StateId state, Visit visit) const {
    const auto words = states_[state];
    for (size_t i = 2; i < words.size(); i += 2) visit(words[i], words[i + 1]);
  }

  // Routes must be entered in ascending order.
  void enter(Description& description, uint32_t route, StateId state) {
    uint32_t& sure = description.words[0];
    if (route > sure) return;
    const auto& [pattern, regex, is_conditional] = operands_[route];
    if (regex ? regex->is_settled(state) : is_sure(*pattern, state)) {
      if (regex && regex->answer(state) == kNoMatch) return;
      if (is_conditional) return description.newly_sure.push_back(route);
      sure = route;
      return;
    }
    description.words.push_back(route);
    description.words.push_back(state);
    description.has_literal |= !regex;
  }

  static bool is_sure(const Pattern& literal, size_t position) {
    if (literal.kind == MatchKind::kStringPrefix) return position == literal.text.size();
    return literal.kind == MatchKind::kDefault || position > literal.text.size();
  }

  // The only byte that a literal can go on with, or 0.
  static uint8_t next_byte(const Pattern& literal, size_t position) {
    if (position < literal.text.size()) return literal.text[position];
    return literal.kind == MatchKind::kPrefix ? '/' : 0;
  }

  // The number of the list that holds those of `list` and `more` that come before `end`.
  uint32_t joined(uint32_t list, std::vector<uint32_t> more, uint32_t end) {
    more.insert(more.end(), lists_[list].begin(), lists_[list].end());
    work_ += more.size();
    std::erase_if(more, [&](uint32_t route) { return route > end; });
    std::ranges::sort(more);
    return lists_.intern(more);
  }

  StateId number(Description& description) {
    auto& [words, newly_sure, has_literal] = description;
    if (!newly_sure.empty() || (words[1] != 0 && lists_[words[1]].back() > words[0]))
      words[1] = joined(words[1], newly_sure, words[0]);
    return has_literal ? states_.add_unique(words) : states_.intern(words);
  }

  uint32_t answer(StateId state) {
    uint32_t first = states_[state][0];
    std::vector<uint32_t> ending_here;
    for_each_member(state, [&](uint32_t route, StateId own) {
      const auto& [pattern, regex, is_conditional] = operands_[route];
      if (regex ? regex->answer(own) != kNoMatch : own == pattern->text.size()) {
        if (is_conditional) return ending_here.push_back(route);
        first = std::min(first, route);
      }
    });
    const uint32_t list = ending_here.empty() && first == states_[state][0]
                              ? states_[state][1]
                              : joined(states_[state][1], ending_here, first);
    if (list == 0) return first;
    const auto [entry, is_new] =
        answers_.try_emplace({list, first}, operands_.size() + candidates_.size());
    if (is_new) {
      candidates_.emplace_back(lists_[list].begin(), lists_[list].end());
      if (first != kNoMatch) candidates_.back().push_back(first);
    }
    return entry->second;
  }

  // Cuts the bytes into ranges that no member tells apart.
  void find_ranges(StateId state) {
    ByteSet ends;
    for_each_member(state, [&](uint32_t route, StateId own) {
      const auto& [pattern, regex, is_conditional] = operands_[route];
      if (regex) {
        for (const Edge& edge : regex->edges(own)) ends[edge.last] = true;
      } else if (const uint8_t byte = next_byte(*pattern, own)) {
        ends[byte - 1] = ends[byte] = true;
      }
    });
    lasts_.clear();
    for_each_byte(ends.set(kLastByte).reset(0), [&](int last) {
      range_ending_at_[last] = lasts_.size();
      lasts_.push_back(last);
    });
  }

  void advance(uint32_t route, StateId own) {
    const auto& [pattern, regex, is_conditional] = operands_[route];
    if (!regex) {
      const uint8_t byte = next_byte(*pattern, own);
      if (byte != 0) enter(successors_[range_ending_at_[byte]], route, own + 1);
      return;
    }
    size_t range = 0;
    for (const Edge& edge : regex->edges(own)) {
      const size_t end = range_ending_at_[edge.last] + 1;
      if (regex->is_settled(edge.to) && regex->answer(edge.to) == kNoMatch) range = end;
      for (; range < end; ++range, ++work_) enter(successors_[range], route, edge.to);
    }
  }

  void expand(StateId state) {
    find_ranges(state);
    if (successors_.size() < lasts_.size()) successors_.resize(lasts_.size());
    for (size_t i = 0; i < lasts_.size(); ++i)
      successors_[i].reset(states_[state][0], states_[state][1]);
    for_each_member(state, [&](uint32_t route, StateId own) { advance(route, own); });
    dfa_.add_state(answer(state));
    for (size_t i = 0; i < lasts_.size(); ++i) dfa_.add_edge(lasts_[i], number(successors_[i]));
  }

  std::vector<Blame> blame_regexes() const {
    std::vector<std::vector<size_t>> uses(operands_.size());
    for (StateId state = 0; state < states_.size(); ++state) {
      for_each_member(state, [&](uint32_t route, StateId own) {
        if (!operands_[route].regex) return;
        uses[route].resize(operands_[route].regex->size());
        ++uses[route][own];
      });
    }
    std::vector<Blame> blames;
    for (uint32_t route = 0; route < uses.size(); ++route) {
      const auto& counts = uses[route];
      if (counts.empty()) continue;
      blames.push_back(
          {std::reduce(counts.begin(), counts.end()) - std::ranges::max(counts), route});
    }
    return blames;
  }

  std::span<const Operand> operands_;
  size_t max_states_ = kSetStates, max_work_ = kSetWork, work_ = 0;
  StateTable states_;
  StateTable lists_;  // Of conditional routes. The first is empty.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> answers_;  // By a list and the route after it.
  std::vector<std::vector<uint32_t>> candidates_;
  Dfa dfa_;

  // Of the state in hand, by range.
  std::vector<uint8_t> lasts_;
  std::vector<Description> successors_;
  std::array<uint8_t, 256> range_ending_at_{};
};

// If no regex is to blame for a failure, then the lists of candidates are.
std::vector<uint32_t> conditional_routes(std::span<const Operand> operands) {
  std::vector<uint32_t> routes;
  for (uint32_t route = 0; route < operands.size(); ++route) {
    if (operands[route].is_conditional) routes.push_back(route);
  }
  return routes;
}

}  // namespace

SetDfa build_set_dfa(std::span<const Pattern* const> patterns,
                     const std::vector<bool>& conditional) {
  SetDfa set{.pattern_count = static_cast<uint32_t>(patterns.size())};
  std::vector<Operand> operands(patterns.size());
  const auto leave_out = [&](uint32_t route) {
    operands[route] = {};
    set.fallback.push_back(route);
  };
  for (uint32_t route = 0; route < patterns.size(); ++route) {
    operands[route] = {patterns[route], nullptr, !conditional.empty() && conditional[route]};
    if (!patterns[route] || patterns[route]->kind != MatchKind::kRegex) continue;
    operands[route].regex = regex_dfa(patterns[route]->text);
    if (!operands[route].regex) leave_out(route);
  }
  // Leaving out ever more keeps the number of tries logarithmic.
  for (size_t at_least = 1;; at_least += (at_least + 1) / 2) {
    SetBuilder builder(operands);
    auto dfa = builder.build();
    set.work += builder.work();
    if (dfa) {
      set.dfa = std::move(*dfa);
      set.lists = builder.take_candidates();
      std::ranges::sort(set.fallback);
      return set;
    }
    std::vector<uint32_t> offenders = builder.offenders(at_least);
    if (offenders.empty()) offenders = conditional_routes(operands);
    std::ranges::for_each(offenders, leave_out);
  }
}

}  // namespace minke::automaton
