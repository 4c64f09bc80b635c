#include "compiler/automaton/steps.h"

#include <algorithm>
#include <optional>

namespace minke::automaton {
namespace {

class StepBuilder {
 public:
  explicit StepBuilder(const Dfa& dfa)
      : dfa_(dfa), ways_in_(dfa.size()), numbers_(dfa.size(), kNoState) {
    ++ways_in_[kStart];
    for (StateId state = 0; state < dfa.size(); ++state) {
      for (const Edge& edge : dfa.edges(state)) ++ways_in_[edge.to];
    }
  }

  Steps build() {
    Steps result{.start = exit_to(kStart)};
    while (result.steps.size() < heads_.size()) {
      result.steps.push_back(step_from(heads_[result.steps.size()]));
    }
    return result;
  }

 private:
  Exit exit_to(StateId state) {
    if (dfa_.is_settled(state)) return {true, dfa_.answer(state)};
    if (numbers_[state] == kNoState) {
      numbers_[state] = heads_.size();
      heads_.push_back(state);
    }
    return {false, numbers_[state]};
  }

  // The edge to follow, if one byte leads on and all else, the path's end too, answers `miss`.
  std::optional<Edge> only_way_on(StateId state, uint32_t miss) const {
    std::optional<Edge> way;
    int bytes = 0;
    for_each_edge(dfa_, state, [&](int first, int last, StateId to) {
      if (dfa_.is_settled(to) && dfa_.answer(to) == miss) return;
      bytes += last - first + 1;
      way = {static_cast<uint8_t>(last), to};
    });
    if (bytes != 1 || dfa_.answer(state) != miss) return std::nullopt;
    return ways_in_[way->to] == 1 ? way : std::nullopt;
  }

  Step step_from(StateId state) {
    Step step{.on_miss = dfa_.answer(state)};
    while (step.run.size() < kMaxRun) {
      const auto way = only_way_on(state, step.on_miss);
      if (!way) break;
      step.run += static_cast<char>(way->last);
      state = way->to;
    }
    step.at_end = dfa_.answer(state);
    step.branches.reserve(dfa_.edges(state).size());
    for_each_edge(dfa_, state, [&](uint8_t first, uint8_t last, StateId to) {
      step.branches.push_back({first, last, exit_to(to)});
    });
    return step;
  }

  const Dfa& dfa_;
  std::vector<uint32_t> ways_in_, numbers_;
  std::vector<StateId> heads_;
};

}  // namespace

Steps to_steps(const Dfa& minimal) { return StepBuilder(minimal).build(); }

}  // namespace minke::automaton
