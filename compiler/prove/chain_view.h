#pragma once

#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/attributes.h"
#include "compiler/prove/chain_diff.h"
#include "compiler/prove/rewriting.h"

namespace minke::prove {

// One of the things that a chain may do: a route's own action, one of its branches, or the end.
struct Leaf {
  const Route* route = nullptr;
  const Branch* branch = nullptr;
  uint32_t label = 0;
  const uint32_t* actions = nullptr;  // ChainRoute::actions.

  Leaf(const ChainRoute& of, const Branch* own_branch)
      : route(of.route), branch(own_branch), label(of.label), actions(of.actions) {}

  // Equal for leaves, of either table, that do the same.
  std::pair<uint32_t, uint32_t> key() const {
    const uint32_t own = actions[route != nullptr ? route->branches.size() : 0];
    if (branch == nullptr) return {own, UINT32_MAX};
    return {actions[branch - route->branches.data()], branch->after_path_edit ? own : UINT32_MAX};
  }
};

// A chain as one class of method sees it.
struct ChainView {
  const ChainSide& from;
  automaton::SetDfa automaton;
  std::vector<const Pattern*> patterns;  // What it was built from.
  std::vector<bool> conditional;

  const Table& table() const { return from.explainer->table(); }

  // Adds each candidate's leaves, with the conditions that lead to them.
  void list_leaves(uint32_t answer, std::vector<Leaf>& leaves, Decision& decision) const;

  // Equal if two tables do the same to every request that has this answer.
  std::vector<uint32_t> summary(uint32_t answer) const;

  // The leaf of every request of this method and scheme. Nothing if headers may have a say.
  std::optional<Leaf> sole_leaf(uint32_t answer, const Request& way) const;

  // Null if it is not all that decides the outcome.
  const Action* plain_action(const Leaf& leaf) const;

  Rewriting rewriting(const Leaf& leaf) const;

  Outcome decide(const Request& request, const Leaf& leaf) const;
};

}  // namespace minke::prove
