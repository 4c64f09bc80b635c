// The subset construction. An assertion looks at the bytes on both sides of a position, so a state
// holds the kind of byte that led to it and its NFA nodes before any free move. The free moves are
// made when the next byte is known.

#include "compiler/automaton/regex_dfa.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/automaton/budget.h"
#include "compiler/automaton/nfa.h"
#include "compiler/automaton/state_table.h"
#include "runtime/base/memo.h"
#include "runtime/base/text.h"

namespace minke::automaton {
namespace {

// What lies on one side of a position.
enum Neighbour : uint8_t { kNothing, kNewline, kWordByte, kOtherByte };

Neighbour neighbour(int byte) {
  if (byte == '\n') return kNewline;
  return is_alnum(static_cast<char>(byte)) || byte == '_' ? kWordByte : kOtherByte;
}

bool holds(Assertion assertion, Neighbour left, Neighbour right) {
  switch (assertion) {
    case Assertion::kTextStart:
      return left == kNothing;
    case Assertion::kTextEnd:
      return right == kNothing;
    case Assertion::kLineStart:
      return left == kNothing || left == kNewline;
    case Assertion::kLineEnd:
      return right == kNothing || right == kNewline;
    case Assertion::kWordBoundary:
      return (left == kWordByte) != (right == kWordByte);
    case Assertion::kNoWordBoundary:
      return (left == kWordByte) == (right == kWordByte);
  }
  return false;
}

// Bit b is set if b and b + 1 are on different sides.
ByteSet range_ends(const ByteSet& bytes) { return bytes ^ (bytes >> 1); }

class SubsetBuilder {
 public:
  explicit SubsetBuilder(const Nfa& nfa) : nfa_(nfa), seen_in_(nfa.nodes.size()) {
    tells_bytes_apart_ = std::ranges::any_of(nfa.nodes, [](const Nfa::Node& node) {
      return node.kind == Kind::kAssertion && node.assertion > Assertion::kTextEnd;
    });
    for (int byte = kFirstByte; tells_bytes_apart_ && byte < kLastByte; ++byte) {
      neighbour_ends_[byte] = neighbour(byte) != neighbour(byte + 1);
    }
    neighbour_ends_.set(kLastByte);
  }

  std::optional<Dfa> build() {
    states_.intern(std::array<uint32_t, 2>{kNothing, nfa_.start});
    matched_ = states_.intern(std::array<uint32_t, 2>{kOtherByte, kMatchNode});
    dead_ = states_.intern(std::array<uint32_t, 1>{kOtherByte});
    const size_t max_states = kRegexStates + kRegexStatesPerNfaNode * nfa_.nodes.size();
    for (StateId state = 0; state < states_.size(); ++state) {
      if (states_.size() > max_states || work_ > kRegexWork) return std::nullopt;
      expand(state);
    }
    return minimise(dfa_);
  }

  size_t work() const { return work_; }

 private:
  using Kind = Nfa::Node::Kind;
  static constexpr uint32_t kMatchNode = 0;

  // Where free moves lead.
  struct Closure {
    bool matches = false;
    std::vector<const Nfa::Node*> readers;
  };

  void expand(StateId state) {
    ByteSet ends = neighbour_ends_;
    for (const Neighbour right : {kNothing, kNewline, kWordByte, kOtherByte}) {
      if (!tells_bytes_apart_ && (right == kNewline || right == kWordByte)) continue;
      close(states_[state], right);
      for (const Nfa::Node* node : closures_[right].readers) {
        ends |= range_ends(nfa_.byte_sets[node->other]);
      }
    }
    dfa_.add_state(closures_[kNothing].matches ? 0 : kNoMatch);
    for_each_byte(ends.reset(0), [&](int last) { dfa_.add_edge(last, successor(last)); });
  }

  void close(std::span<const uint32_t> state, Neighbour right) {
    const auto left = static_cast<Neighbour>(state[0]);
    Closure& closure = closures_[right];
    closure.matches = false;
    closure.readers.clear();
    ++pass_;
    stack_.assign(state.begin() + 1, state.end());
    for (; !stack_.empty(); ++work_) {
      const uint32_t id = stack_.back();
      stack_.pop_back();
      if (std::exchange(seen_in_[id], pass_) == pass_) continue;
      const Nfa::Node& node = nfa_.nodes[id];
      if (node.kind == Kind::kMatch) closure.matches = true;
      if (node.kind == Kind::kByte) closure.readers.push_back(&node);
      if (node.kind == Kind::kFork) stack_.insert(stack_.end(), {node.next, node.other});
      if (node.kind == Kind::kAssertion && holds(node.assertion, left, right)) {
        stack_.push_back(node.next);
      }
    }
  }

  StateId successor(int byte) {
    const Neighbour kind = tells_bytes_apart_ ? neighbour(byte) : kOtherByte;
    const Closure& closure = closures_[kind];
    if (closure.matches) return matched_;  // The end is open.
    words_.assign(1, kind);
    work_ += closure.readers.size();
    for (const Nfa::Node* node : closure.readers) {
      if (nfa_.byte_sets[node->other][byte]) words_.push_back(node->next);
    }
    if (words_.size() == 1) return dead_;
    std::sort(words_.begin() + 1, words_.end());
    words_.erase(std::unique(words_.begin() + 1, words_.end()), words_.end());
    return states_.intern(words_);
  }

  const Nfa& nfa_;
  bool tells_bytes_apart_ = false;  // Whether an assertion is about lines or words.
  ByteSet neighbour_ends_;
  StateTable states_;  // The left neighbour, then NFA nodes in ascending order.
  StateId matched_ = kNoState, dead_ = kNoState;
  Dfa dfa_;
  size_t work_ = 0;

  std::array<Closure, 4> closures_;  // Of the state in hand, by right neighbour.
  std::vector<uint32_t> seen_in_, stack_, words_;
  uint32_t pass_ = 0;
};

struct BuiltRegex {
  std::shared_ptr<const Dfa> dfa;
  size_t work = 0;
};

BuiltRegex build_regex(std::string_view regex) {
  const auto tree = parse_regex(regex);
  const auto nfa = tree ? build_nfa(*tree, kMaxNfaNodes) : std::nullopt;
  if (!nfa) return {nullptr, kMaxNfaNodes};
  SubsetBuilder builder(*nfa);
  auto dfa = builder.build();
  return {dfa ? std::make_shared<const Dfa>(std::move(*dfa)) : nullptr, builder.work()};
}

// A regex comes up again on other hosts, for other methods, in proofs and in later builds.
BuiltRegex remembered_regex(std::string_view regex) {
  constexpr size_t kCapacity = 500'000;  // States, and bytes of text.
  static Memo<BuiltRegex> memo(
      kCapacity, [](const BuiltRegex& built) { return built.dfa ? built.dfa->size() : 0; });
  return memo.get(std::string(regex), [&] { return build_regex(regex); });
}

}  // namespace

std::shared_ptr<const Dfa> regex_dfa(std::string_view regex) { return remembered_regex(regex).dfa; }

size_t regex_work(std::string_view regex) { return remembered_regex(regex).work; }

}  // namespace minke::automaton
