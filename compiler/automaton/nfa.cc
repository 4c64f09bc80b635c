#include "compiler/automaton/nfa.h"

#include <ranges>
#include <unordered_map>

namespace minke::automaton {
namespace {

// Works from the end of the regex to its start, so that each node's successor already exists.
class NfaBuilder {
 public:
  explicit NfaBuilder(size_t max_nodes) : max_nodes_(max_nodes) {}

  std::optional<Nfa> build(const Syntax& tree) {
    nfa_.start = before(tree, add({.kind = Kind::kMatch}));
    if (is_full()) return std::nullopt;
    return std::move(nfa_);
  }

 private:
  using Kind = Nfa::Node::Kind;

  bool is_full() const { return nfa_.nodes.size() > max_nodes_; }

  uint32_t add(Nfa::Node node) {
    nfa_.nodes.push_back(node);
    return nfa_.nodes.size() - 1;
  }

  uint32_t fork(uint32_t one, uint32_t other) {
    return add({.kind = Kind::kFork, .next = one, .other = other});
  }

  uint32_t number_of(const ByteSet& bytes) {
    const auto [entry, is_new] = set_numbers_.try_emplace(bytes, nfa_.byte_sets.size());
    if (is_new) nfa_.byte_sets.push_back(bytes);
    return entry->second;
  }

  // A node that matches `tree` and goes on to `next`.
  uint32_t before(const Syntax& tree, uint32_t next) {
    if (is_full()) return next;
    switch (tree.kind) {
      case Syntax::Kind::kByte:
        return add({.kind = Kind::kByte, .next = next, .other = number_of(tree.bytes)});
      case Syntax::Kind::kAssertion:
        return add({.kind = Kind::kAssertion, .assertion = tree.assertion, .next = next});
      case Syntax::Kind::kSequence:
        for (const Syntax& child : std::views::reverse(tree.children)) next = before(child, next);
        return next;
      case Syntax::Kind::kChoice:
        return choice_before(tree, next);
      case Syntax::Kind::kRepeat:
        return repeat_before(tree, next);
    }
    return next;
  }

  uint32_t choice_before(const Syntax& tree, uint32_t next) {
    uint32_t entry = before(tree.children[0], next);
    for (const Syntax& child : tree.children | std::views::drop(1)) {
      entry = fork(entry, before(child, next));
    }
    return entry;
  }

  uint32_t repeat_before(const Syntax& tree, uint32_t next) {
    const Syntax& body = tree.children[0];
    uint32_t entry = next;
    int required = tree.min;
    if (tree.max == Syntax::kUnbounded) {
      const uint32_t loop = fork(next, next);
      const uint32_t again = before(body, loop);
      nfa_.nodes[loop].other = again;
      entry = required-- > 0 ? again : loop;
    }
    for (int i = tree.min; i < tree.max; ++i) entry = fork(before(body, entry), next);
    for (int i = 0; i < required; ++i) entry = before(body, entry);
    return entry;
  }

  size_t max_nodes_;
  Nfa nfa_;
  std::unordered_map<ByteSet, uint32_t> set_numbers_;
};

}  // namespace

std::optional<Nfa> build_nfa(const Syntax& tree, size_t max_nodes) {
  return NfaBuilder(max_nodes).build(tree);
}

}  // namespace minke::automaton
