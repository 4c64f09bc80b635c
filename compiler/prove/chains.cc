#include "compiler/prove/chains.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/prove/fates.h"
#include "compiler/prove/stems.h"
#include "runtime/model/apply.h"

namespace minke::prove {
namespace {

// The positions of a longest rising sequence, among the values that are present.
std::vector<size_t> longest_rise(const std::vector<std::optional<size_t>>& values) {
  std::vector<size_t> ends, previous(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (!values[i]) continue;
    const size_t length =
        std::ranges::lower_bound(ends, values[i], {}, [&](size_t end) { return values[end]; }) -
        ends.begin();
    if (length > 0) previous[i] = ends[length - 1];
    ends.resize(std::max(ends.size(), length + 1));
    ends[length] = i;
  }
  for (size_t length = ends.size(); length > 1; --length)
    ends[length - 2] = previous[ends[length - 1]];
  return ends;
}

// The stems of the routes outside a sequence of rules that both chains have.
std::vector<std::string_view> changed_stems(const Chain& before, const Chain& after) {
  std::unordered_map<uint32_t, std::vector<size_t>> places;
  for (size_t i = after.size(); i-- > 0;) places[after[i].rule].push_back(i);
  std::vector<std::optional<size_t>> partners(before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    std::vector<size_t>& free = places[before[i].rule];
    if (free.empty()) continue;
    partners[i] = free.back();
    free.pop_back();
  }
  std::vector<bool> kept(before.size() + after.size());
  for (const size_t i : longest_rise(partners)) kept[i] = kept[before.size() + *partners[i]] = true;
  std::vector<std::string_view> stems;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i])
      stems.push_back(
          stem_of((i < before.size() ? before[i] : after[i - before.size()]).pattern()));
  }
  return stems;
}

}  // namespace

const Pattern& ChainRoute::pattern() const {
  static const Pattern kAnyPath;
  return route ? route->pattern : kAnyPath;
}

std::vector<Chain> RuleNumbers::number(const Table& table, const RouteLabel& label) {
  std::vector<Chain> chains;
  recent_.clear();
  for (const Set& set : table.sets) {
    Chain& chain = chains.emplace_back();
    for (const Route& route : set.routes)
      chain.push_back(numbered(table, route, label ? label(table, route) : 0));
  }
  return chains;
}

ChainRoute RuleNumbers::end(uint16_t status) {
  Table table;
  recent_.clear();
  ChainRoute one = numbered(table, {.action = table.add(Respond{status})}, 0);
  one.route = nullptr;
  return one;
}

uint32_t RuleNumbers::number(const Chain& chain) {
  std::vector<uint32_t> rules(chain.size());
  std::ranges::transform(chain, rules.begin(), &ChainRoute::rule);
  return chains_.try_emplace(std::move(rules), chains_.size()).first->second;
}

// Neighbouring routes often do the same, and to compare two actions costs less than a key.
uint32_t RuleNumbers::action_number(const Table& table, const Route& route, ActionId id,
                                    size_t place) {
  const Action& action = table.actions[id];
  const bool stands_alone =
      route.unknown.empty() && !route.procedure && !strips_match(action) && !uses_groups(action);
  recent_.resize(std::max(recent_.size(), place + 1));
  auto& [last, last_number] = recent_[place];
  if (stands_alone && last != nullptr && *last == action) return last_number;
  last = stands_alone ? &action : nullptr;
  last_number = actions_.try_emplace(action_key(table, route, id), actions_.size()).first->second;
  return last_number;
}

ChainRoute RuleNumbers::numbered(const Table& table, const Route& route, uint32_t label) {
  std::vector<uint32_t>& actions = action_lists_.emplace_back();
  std::string behaviour;
  for (const Branch& branch : route.branches) {
    actions.push_back(action_number(table, route, branch.action, actions.size()));
    fmt::format_to(std::back_inserter(behaviour), "if{} {}:{}\n", conditions_key(branch.when),
                   branch.after_path_edit, actions.back());
  }
  actions.push_back(action_number(table, route, route.action, actions.size()));
  fmt::format_to(std::back_inserter(behaviour), "{} {}", actions.back(), label);
  ChainRoute one{.route = &route,
                 .behaviour = behaviours_.try_emplace(behaviour, behaviours_.size()).first->second,
                 .label = label,
                 .actions = actions.data()};
  std::string rule = fmt::format("{} {}{}", one.behaviour, pattern_key(route.pattern),
                                 conditions_key(route.conditions));
  one.rule = rules_.try_emplace(std::move(rule), rules_.size()).first->second;
  return one;
}

void keep_what_differs(Chain& before, Chain& after) {
  const bool are_equal =
      std::ranges::equal(before, after, {}, &ChainRoute::rule, &ChainRoute::rule);
  const StemSet changed(are_equal ? std::vector<std::string_view>() : changed_stems(before, after));
  for (Chain* chain : {&before, &after}) {
    std::erase_if(*chain, [&](const ChainRoute& one) {
      return are_equal || !changed.may_overlap(one.pattern());
    });
  }
}

std::set<uint32_t> rules_in_one_order(const Chain& before, const Chain& after,
                                      const std::set<uint32_t>& rules) {
  std::unordered_map<uint32_t, size_t> counts;
  std::unordered_map<uint32_t, std::vector<size_t>> places;
  for (const ChainRoute& one : before) ++counts[one.rule];
  for (size_t i = 0; i < after.size(); ++i) places[after[i].rule].push_back(i);
  std::vector<std::optional<size_t>> partners(before.size());
  for (size_t i = 0; i < before.size(); ++i) {
    const uint32_t rule = before[i].rule;
    if (rules.contains(rule) && counts[rule] == 1 && places[rule].size() == 1)
      partners[i] = places[rule][0];
  }
  std::set<uint32_t> kept;
  for (const size_t i : longest_rise(partners)) kept.insert(before[i].rule);
  return kept;
}

}  // namespace minke::prove
