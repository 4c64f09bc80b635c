#include "compiler/codegen/byte_switch.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <set>

#include "runtime/base/hash.h"

namespace minke::codegen {
namespace {

using automaton::Exit;
using automaton::Step;
using Candidate = WordDispatch::Candidate;

constexpr size_t kMaxSelects = 3;
constexpr size_t kMaxCandidates = 64;
constexpr uint64_t kMaxMultipliers = 2000;

// Whether every way on is one byte with an exit of its own, and all else answers `miss`.
bool is_literal_fork(const ByteSwitch& dispatch, Exit miss) {
  std::set<Exit> seen;
  return miss.is_answer && dispatch.usual == miss &&
         std::ranges::all_of(dispatch.others, [&](const Step::Branch& branch) {
           return branch.first == branch.last && branch.first != 0 &&
                  seen.insert(branch.exit).second;
         });
}

// Grows the candidates byte by byte, for as long as all of them are literal text.
class Frontier {
 public:
  Frontier(const ByteSwitch& first, const std::vector<Step>& steps, const Layout& layout)
      : steps_(steps), layout_(layout), miss_(first.usual) {
    add_fork("", first, candidates);
    for (size_t length = 1; length < kWordBytes && grow_past(length); ++length) {
    }
  }

  // The candidate's text with the run that follows it.
  std::string known_text(const Candidate& candidate) const {
    const Step* step = continuation(candidate.exit);
    return step ? candidate.text + step->run : candidate.text;
  }

  std::vector<Candidate> candidates;
  size_t width = 1;  // The bytes that it takes to tell the candidates apart.

 private:
  static void add_fork(const std::string& text, const ByteSwitch& fork,
                       std::vector<Candidate>& to) {
    for (const auto& [first, last, exit] : fork.others) {
      to.push_back({text + static_cast<char>(first), exit});
    }
  }

  const Step* continuation(Exit exit) const {
    if (exit.is_answer || layout_.function_of_step[exit.value]) return nullptr;
    return steps_[exit.value].extends_text(miss_.value) ? &steps_[exit.value] : nullptr;
  }

  bool grow_past(size_t length) {
    std::vector<Candidate> grown;
    bool has_forked = false;
    for (const Candidate& candidate : candidates) {
      const std::string text = known_text(candidate);
      if (text.size() > length) {
        grown.push_back(candidate);
        continue;
      }
      const Step* step = continuation(candidate.exit);
      if (!step) return false;
      const ByteSwitch fork(*step, candidate.exit.value);
      if (!fork.loop.empty() || !is_literal_fork(fork, miss_)) return false;
      add_fork(text, fork, grown);
      has_forked = true;
    }
    if (grown.size() > kMaxCandidates) return false;
    candidates = std::move(grown);
    if (has_forked) width = length + 1;
    return true;
  }

  const std::vector<Step>& steps_;
  const Layout& layout_;
  Exit miss_;
};

bool assign_slots(WordDispatch& dispatch, const std::vector<uint64_t>& words) {
  std::vector<bool> taken(size_t{1} << (64 - dispatch.shift));
  for (size_t i = 0; i < words.size(); ++i) {
    const uint32_t slot = words[i] * dispatch.multiplier >> dispatch.shift;
    if (taken[slot]) return false;
    taken[slot] = true;
    dispatch.candidates[i].slot = slot;
  }
  return true;
}

}  // namespace

ByteSwitch::ByteSwitch(const Step& step, uint32_t number) : usual{true, step.at_end} {
  others.push_back({0, 0, usual});
  std::map<Exit, int> widths = {{usual, 1}};
  for (const Step::Branch& branch : step.branches) {
    if (is_byte_loop(step, number, branch.exit)) {
      loop.push_back({branch.first, branch.last});
      continue;
    }
    others.push_back(branch);
    const int width = widths[branch.exit] += branch.last - branch.first + 1;
    if (width > widths[usual]) usual = branch.exit;
  }
  std::erase_if(others, [&](const Step::Branch& branch) { return branch.exit == usual; });
}

bool ByteSwitch::is_simple_answer() const {
  return usual.is_answer && others.size() <= kMaxSelects &&
         std::ranges::all_of(others, [](const auto& branch) { return branch.exit.is_answer; });
}

std::optional<WordDispatch> dispatch_by_word(const ByteSwitch& first,
                                             const std::vector<Step>& steps, const Layout& layout) {
  if (!is_literal_fork(first, first.usual)) return std::nullopt;
  const Frontier frontier(first, steps, layout);
  if (frontier.width == 1) return std::nullopt;
  std::vector<uint64_t> words(frontier.candidates.size());
  for (size_t i = 0; i < words.size(); ++i) {
    std::memcpy(&words[i], frontier.known_text(frontier.candidates[i]).data(), frontier.width);
  }
  // Sparse enough that one multiplier in a hundred or so is perfect, dense enough for a jump table.
  const size_t slots = std::bit_ceil(std::max(words.size(), words.size() * words.size() / 8));
  WordDispatch dispatch{.shift = 64 - std::countr_zero(std::max<size_t>(slots, 2)),
                        .candidates = frontier.candidates};
  for (uint64_t seed = 0; seed < kMaxMultipliers; ++seed) {
    dispatch.multiplier = (hash64("", seed) | 1) << 8 * (kWordBytes - frontier.width);
    if (assign_slots(dispatch, words)) return dispatch;
  }
  return std::nullopt;
}

}  // namespace minke::codegen
