// Dijkstra's algorithm over the product of the DFAs. A byte costs more the odder it looks in a URL.

#include "compiler/prove/witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <queue>
#include <ranges>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/set_dfa.h"
#include "compiler/automaton/state_table.h"
#include "runtime/base/text.h"

namespace minke::prove {
namespace {

using automaton::Dfa;
using automaton::StateId;

constexpr uint32_t kNormal = 1;

// Answers kNormal for a text that starts as the regex `start` says, and that `faults` does not
// match.
Dfa texts_without(std::string faults, const char* start = ".") {
  const Pattern faulty{MatchKind::kRegex, std::move(faults)}, wanted{MatchKind::kRegex, start};
  return minimise(automaton::build_set_dfa(std::array{&faulty, &wanted}).dfa);
}

Dfa paths_without(std::string_view faults, const char* start = "/") {
  return texts_without(fmt::format(R"(.*(//|/\.\.?(/|$){}))", faults), start);
}

const Dfa& normal_texts(Space space) {
  static const std::string kHiddenDots = R"(|(/|%2F|\\|;)\.\.(/|%2F|\\|;|$))";
  static const std::string kMinkeFaults = kHiddenDots + "|%($|[^2]|2$|2[^5F])";
  static const std::array kDfas = {
      paths_without(kMinkeFaults),
      paths_without(""),
      paths_without(kHiddenDots + R"(|[%\n])"),
      paths_without(kMinkeFaults + R"(|(/|%2F)\.(/|%2F|$))", R"(/.*[%\n])"),
      texts_without(R"([ \t]|.*([\x01-\x08\x0A-\x1F\x7F]|[ \t]$))"),
      texts_without(R"([ \t]|.*([\x01-\x08\x0A-\x1F\x7F;]|[ \t]$))"),
      texts_without("$")};
  return kDfas[static_cast<size_t>(space)];
}

constexpr uint32_t cost_of_byte(int byte) {
  const char c = static_cast<char>(byte);
  if (c == 'x') return 10;
  if (c == '/' || c == '1') return 11;
  if (is_lower(c) || is_digit(c)) return 12;
  if (c == '-' || c == '_' || c == '.') return 14;
  if (is_upper(c)) return 24;  // So /loginx is shown before /logiN.
  if (std::string_view("~!$&'()*+,;=:@").contains(c)) return 30;
  return byte >= ' ' && byte < 0x7F ? 60 : 90;
}

uint8_t cheapest_byte(int first, int last) {
  static const auto kCheapest = [] {
    std::vector<std::array<uint8_t, 256>> table(256);
    for (int from = 255; from > 0; --from) {
      table[from][from] = from;
      for (int to = from + 1; to < 256; ++to) {
        const uint8_t later = table[from + 1][to];
        table[from][to] = cost_of_byte(later) < cost_of_byte(from) ? later : from;
      }
    }
    return table;
  }();
  return kCheapest[first][last];
}

class WitnessSearch {
 public:
  WitnessSearch(Space space, std::span<const Operand> operands, std::string_view stem)
      : operands_(operands), normal_(normal_texts(space)), stem_(stem) {
    Tuple start{};
    for (size_t i = 0; i < operands.size(); ++i) {
      start[i] = operands[i].dfa->walk(operands[i].after_stem ? "" : stem);
      max_states_ += automaton::kProofStatesPerState * operands[i].dfa->size();
    }
    start.back() = normal_.walk(stem);
    offer(start, {});
  }

  std::optional<std::vector<Witness>> run() {
    while (!queue_.empty()) {
      if (states_.size() > max_states_) return std::nullopt;
      const auto [cost, state] = queue_.top();
      queue_.pop();
      if (cost == ways_[state].cost) visit(state);
    }
    return std::move(witnesses_);
  }

 private:
  using Tuple = std::array<StateId, kMaxOperands + 1>;  // The last is that of normal_.

  struct Way {
    uint32_t cost = 0;
    StateId from = automaton::kNoState;
    uint8_t byte = 0;
  };

  bool is_hopeless(const Tuple& tuple) const {
    if (normal_.is_settled(tuple.back()) && normal_.answer(tuple.back()) != kNormal) return true;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const Dfa& dfa = *operands_[i].dfa;
      if (operands_[i].must_match && dfa.is_settled(tuple[i]) && dfa.answer(tuple[i]) == kNoMatch)
        return true;
    }
    return false;
  }

  void offer(const Tuple& tuple, Way way) {
    if (is_hopeless(tuple)) return;
    const StateId state = states_.intern(tuple);
    if (state == ways_.size()) ways_.push_back({.cost = UINT32_MAX});
    if (way.cost >= ways_[state].cost) return;
    ways_[state] = way;
    queue_.emplace(way.cost, state);
  }

  void visit(StateId state) {
    Tuple tuple;
    std::ranges::copy(states_[state], tuple.begin());
    Witness witness;
    bool is_settled = true, matches = true;
    for (size_t i = 0; i < operands_.size(); ++i) {
      witness.answers[i] = operands_[i].dfa->answer(tuple[i]);
      matches &= !operands_[i].must_match || witness.answers[i] != kNoMatch;
      is_settled &= operands_[i].dfa->is_settled(tuple[i]);
    }
    const bool is_path = normal_.answer(tuple.back()) == kNormal;
    if (is_path && matches && answers_.intern(witness.answers) == witnesses_.size()) {
      witness.path = path_to(state);
      witnesses_.push_back(std::move(witness));
    }
    if (!is_path || !is_settled) follow_edges(state, tuple);
  }

  void follow_edges(StateId state, const Tuple& tuple) {
    std::array<const automaton::Edge*, kMaxOperands + 1> edges;
    static constexpr automaton::Edge kUnused{automaton::kLastByte, 0};
    for (size_t i = 0; i < kMaxOperands; ++i) {
      edges[i] = i < operands_.size() ? operands_[i].dfa->edges(tuple[i]).data() : &kUnused;
    }
    edges.back() = normal_.edges(tuple.back()).data();
    for (int first = automaton::kFirstByte; first <= automaton::kLastByte;) {
      const int last = (*std::ranges::min_element(edges, {}, &automaton::Edge::last))->last;
      Tuple next;
      for (size_t i = 0; i < edges.size(); ++i) {
        next[i] = edges[i]->to;
        if (edges[i]->last == last) ++edges[i];
      }
      const uint8_t byte = cheapest_byte(first, last);
      offer(next, {ways_[state].cost + cost_of_byte(byte), state, byte});
      first = last + 1;
    }
  }

  std::string path_to(StateId state) const {
    std::string backwards;
    for (; ways_[state].from != automaton::kNoState; state = ways_[state].from) {
      backwards += static_cast<char>(ways_[state].byte);
    }
    return std::string(stem_).append(backwards.rbegin(), backwards.rend());
  }

  std::span<const Operand> operands_;
  const Dfa& normal_;
  std::string_view stem_;
  size_t max_states_ = automaton::kProofStates;

  automaton::StateTable states_, answers_;
  std::vector<Way> ways_;  // The cheapest known to each state.
  using Queued = std::pair<uint32_t, StateId>;
  std::priority_queue<Queued, std::vector<Queued>, std::greater<>> queue_;
  std::vector<Witness> witnesses_;
};

}  // namespace

bool is_normal(Space space, std::string_view path) {
  return !path.contains('\0') && normal_texts(space).run(path) == kNormal;
}

std::string spell(Space space, std::string_view path) {
  return spell_path(space == Space::kDecodedPaths, path);
}

std::optional<std::vector<Witness>> find_witnesses(Space space,
                                                   std::initializer_list<Operand> operands,
                                                   std::string_view stem) {
  return WitnessSearch(space, operands, stem).run();
}

}  // namespace minke::prove
