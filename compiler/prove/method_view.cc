#include "compiler/prove/method_view.h"

#include <algorithm>

#include "compiler/automaton/budget.h"
#include "compiler/prove/attributes.h"

namespace minke::prove {

MethodView::MethodView(const Explainer& explainer, const Set& set, Request base,
                       const StemSet& focus, const std::set<uint32_t>& only)
    : explainer_(explainer),
      set_(set),
      base_(std::move(base)),
      space_(path_space(explainer.table())) {
  std::vector<const Pattern*> patterns(set.routes.size());
  std::vector<bool> conditional(set.routes.size());
  const size_t end = only.empty() ? patterns.size() : *only.rbegin() + 1;
  for (uint32_t number = 0; number < end; ++number) {
    const Route& route = set.routes[number];
    if (!route.takes(base_.method) || !focus.may_overlap(route.pattern)) continue;
    conditional[number] = route.is_conditional();
    if (route.unknown.empty() && (only.empty() || only.contains(number))) {
      patterns[number] = &route.pattern;
    } else {
      left_out_.push_back(number);
    }
  }
  automaton_ = automaton::build_set_dfa(patterns, conditional);
  left_out_.insert(left_out_.end(), automaton_.fallback.begin(), automaton_.fallback.end());
  std::ranges::sort(left_out_);
}

size_t MethodView::work() const {
  return automaton_.work + automaton::kProofStatesPerState * automaton_.dfa.size() +
         set_.routes.size();
}

// Of the requests for the witness's path that meet `wanted`. False if they are past the budget.
bool MethodView::add_wins(const Witness& witness, const Conditions& wanted,
                          std::vector<Win>& wins) const {
  Request request = base_;
  request.target = spell(space_, witness.path);
  if (witness.answers[0] < set_.routes.size() && wanted.empty()) {
    wins.push_back({witness.answers[0], std::move(request), witness.path});
    return true;
  }
  const std::vector<uint32_t> candidates = automaton_.candidates(witness.answers[0]);
  std::array<Decision, 2> decisions = {Decision(), Decision{wanted}};
  for (const uint32_t route : candidates) decisions[0].push_back(set_.routes[route].conditions);
  auto classes = split_by_attributes(request, decisions, explainer_.regexes());
  if (!classes) return false;
  for (auto& [example, winners] : *classes) {
    if (winners[0] != kNoWinner && winners[1] != kNoWinner)
      wins.push_back({candidates[winners[0]], std::move(example), witness.path});
  }
  return true;
}

std::optional<std::vector<Win>> MethodView::winners(std::vector<uint32_t>& undecided) const {
  const auto witnesses = find_witnesses(space_, {{&automaton_.dfa, true}});
  if (!witnesses) return std::nullopt;
  std::vector<Win> wins;
  for (const Witness& witness : *witnesses) {
    if (!add_wins(witness, {}, wins))
      std::ranges::copy(automaton_.candidates(witness.answers[0]), std::back_inserter(undecided));
  }
  return wins;
}

std::vector<Win> MethodView::winners_within(const Route& route) {
  if (!route.takes(base_.method)) return {};
  const auto [entry, is_new] = within_.try_emplace(route.pattern);
  if (is_new) {
    const auto own = automaton::build_set_dfa(std::array{&route.pattern});
    auto found =
        find_witnesses(space_, {{&automaton_.dfa, true}, {&own.dfa, true}}, stem_of(route.pattern));
    if (found) entry->second = std::move(*found);
  }
  const Conditions wanted = route.is_conditional() ? route.conditions : Conditions();
  std::vector<Win> wins;
  for (const Witness& witness : entry->second) add_wins(witness, wanted, wins);
  return wins;
}

std::optional<uint32_t> MethodView::obstacle(const Win& win) const {
  for (const uint32_t number : left_out_) {
    if (number > win.route) break;
    const Route& route = set_.routes[number];
    if (explainer_.matches(route.pattern, win.path) &&
        first_unmet(route.conditions, win.request, explainer_.regexes()) == nullptr) {
      return number;
    }
  }
  return std::nullopt;
}

}  // namespace minke::prove
