#include "compiler/prove/chain_view.h"

#include <algorithm>

namespace minke::prove {
namespace {

bool is_by_method_or_scheme(const Conditions& conditions) {
  return std::ranges::all_of(conditions, [](const Condition& one) {
    return one.on.source == Attribute::Source::kMethod ||
           one.on.source == Attribute::Source::kScheme;
  });
}

}  // namespace

void ChainView::list_leaves(uint32_t answer, std::vector<Leaf>& leaves, Decision& decision) const {
  for (const uint32_t number : automaton.candidates(answer)) {
    const Route* route = from.chain[number].route;
    const Conditions own = route != nullptr ? route->conditions : Conditions();
    for (size_t i = 0; route != nullptr && i < route->branches.size(); ++i) {
      leaves.emplace_back(from.chain[number], &route->branches[i]);
      std::ranges::copy(route->branches[i].when, std::back_inserter(decision.emplace_back(own)));
    }
    leaves.emplace_back(from.chain[number], nullptr);
    decision.push_back(own);
  }
}

std::vector<uint32_t> ChainView::summary(uint32_t answer) const {
  if (answer < from.chain.size()) return {from.chain[answer].behaviour};
  std::vector<uint32_t> rules = automaton.candidates(answer);
  for (uint32_t& number : rules) number = from.chain[number].rule;
  return rules;
}

std::optional<Leaf> ChainView::sole_leaf(uint32_t answer, const Request& way) const {
  if (answer >= from.chain.size()) return std::nullopt;
  const ChainRoute& winner = from.chain[answer];
  if (winner.route == nullptr) return Leaf(winner, nullptr);
  if (winner.route->is_conditional()) return std::nullopt;
  for (const Branch& branch : winner.route->branches) {
    if (!is_by_method_or_scheme(branch.when)) return std::nullopt;
    if (first_unmet(branch.when, way, from.explainer->regexes()) == nullptr)
      return Leaf(winner, &branch);
  }
  return Leaf(winner, nullptr);
}

const Action* ChainView::plain_action(const Leaf& leaf) const {
  const Route* route = leaf.route;
  if (route == nullptr || !route->unknown.empty() || route->procedure) return nullptr;
  if (leaf.branch == nullptr) return &table().actions[route->action];
  return leaf.branch->after_path_edit ? nullptr : &table().actions[leaf.branch->action];
}

Rewriting ChainView::rewriting(const Leaf& leaf) const {
  return leaf.route != nullptr ? Rewriting(table(), *leaf.route, leaf.branch) : Rewriting();
}

Outcome ChainView::decide(const Request& request, const Leaf& leaf) const {
  if (!automaton.fallback.empty()) return from.explainer->decide(request);
  return leaf.route != nullptr ? from.explainer->decide_by(*leaf.route, request) : from.at_end;
}

}  // namespace minke::prove
