#include "compiler/prove/chains.h"

#include <algorithm>

#include "compiler/prove/fates.h"
#include "compiler/prove/stems.h"

namespace minke::prove {
namespace {

std::string behaviour_key(const Table& table, const Route& route) {
  std::string key = action_key(table, route, route.action);
  for (const Branch& branch : route.branches) {
    key += fmt::format("\nif{} {}:{}", conditions_key(branch.when), branch.after_path_edit,
                       action_key(table, route, branch.action));
  }
  return key;
}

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
  for (const Set& set : table.sets) {
    Chain& chain = chains.emplace_back();
    for (const Route& route : set.routes) {
      const uint32_t own = label ? label(table, route) : 0;
      std::string key = behaviour_key(table, route);
      if (own != 0) key += fmt::format("\nlabel {}", own);
      chain.emplace_back(numbered(&route, key)).label = own;
    }
  }
  return chains;
}

ChainRoute RuleNumbers::end(uint16_t status) {
  Table table;
  return numbered(nullptr, action_key(table, {}, table.add(Respond{status})));
}

uint32_t RuleNumbers::number(const Chain& chain) {
  std::vector<uint32_t> rules(chain.size());
  std::ranges::transform(chain, rules.begin(), &ChainRoute::rule);
  return chains_.try_emplace(std::move(rules), chains_.size()).first->second;
}

ChainRoute RuleNumbers::numbered(const Route* route, const std::string& behaviour) {
  ChainRoute one{route, behaviours_.try_emplace(behaviour, behaviours_.size()).first->second};
  const std::string rule = fmt::format("{} {}{}", one.behaviour, pattern_key(one.pattern()),
                                       route ? conditions_key(route->conditions) : "");
  one.rule = rules_.try_emplace(rule, rules_.size()).first->second;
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

}  // namespace minke::prove
