#include "compiler/prove/method_view.h"

#include <algorithm>

#include "compiler/automaton/set_dfa.h"

namespace minke::prove {

MethodView::MethodView(const Explainer& explainer, const Set& set, std::string for_method,
                       const StemSet& focus)
    : method(std::move(for_method)),
      explainer_(explainer),
      set_(set),
      space_(path_space(explainer.table().profile)) {
  std::vector<const Pattern*> patterns(set.routes.size());
  for (uint32_t route = 0; route < patterns.size(); ++route) {
    if (!set.routes[route].takes(method) || !focus.may_overlap(set.routes[route].pattern)) continue;
    if (is_sure_of(route)) {
      patterns[route] = &set.routes[route].pattern;
    } else {
      left_out_.push_back(route);
    }
  }
  auto [dfa, fallback, work] = automaton::build_set_dfa(patterns);
  dfa_ = std::move(dfa);
  left_out_.insert(left_out_.end(), fallback.begin(), fallback.end());
  std::ranges::sort(left_out_);
}

std::optional<std::vector<Witness>> MethodView::winners() const {
  return find_witnesses(space_, {{&dfa_, true}});
}

const std::vector<Witness>& MethodView::winners_within(const Pattern& pattern) {
  const auto [entry, is_new] = within_.try_emplace(pattern);
  if (is_new) {
    const auto own = automaton::build_set_dfa(std::array{&pattern});
    auto found = find_witnesses(space_, {{&dfa_, true}, {&own.dfa, true}}, stem_of(pattern));
    if (found) entry->second = std::move(*found);
  }
  return entry->second;
}

std::optional<uint32_t> MethodView::obstacle(const Witness& witness) const {
  for (const uint32_t route : left_out_) {
    if (route > witness.answers[0]) break;
    if (explainer_.matches(set_.routes[route].pattern, witness.path)) return route;
  }
  return std::nullopt;
}

}  // namespace minke::prove
