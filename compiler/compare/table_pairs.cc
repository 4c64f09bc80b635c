#include "compiler/compare/table_pairs.h"

#include <algorithm>

namespace minke::compare {
namespace {

using driver::Build;

size_t shared_hosts(const Table& one, const Table& other) {
  std::set<std::string_view> hosts;
  for (const Set& set : one.sets) hosts.insert(set.host);
  return std::ranges::count_if(
      other.sets, [&](const Set& set) { return !set.host.empty() && hosts.contains(set.host); });
}

// One class's Ingresses may have gone to several Gateways. Each of those is compared with the
// class.
void add_other_heirs(std::vector<TablePair>& pairs) {
  const auto is_gateway = [](const Build* build) { return build->table.semantics->has_listeners; };
  for (auto& [old, heir] : pairs) {
    for (const auto& [one, other] : pairs) {
      if (old == nullptr && one != nullptr && is_gateway(heir) && is_gateway(other) &&
          !is_gateway(one) && shared_hosts(one->table, heir->table) > 0) {
        old = one;
      }
    }
  }
}

}  // namespace

std::vector<TablePair> pair_tables(std::span<const Build> before, std::span<const Build> after) {
  std::vector<TablePair> pairs;
  std::vector<const Build*> olds;
  for (const Build& one : before) olds.push_back(&one);
  const auto take = [&](auto place) {
    const Build* taken = *place;
    olds.erase(place);
    return taken;
  };
  for (const Build& one : after) {
    const auto named =
        std::ranges::find(olds, one.plan.name, [](const Build* old) { return old->plan.name; });
    pairs.emplace_back(named != olds.end() ? take(named) : nullptr, &one);
  }
  const bool is_lone =
      olds.size() == 1 && std::ranges::count(pairs, nullptr, &TablePair::first) == 1;
  for (TablePair& pair : pairs) {
    if (pair.first != nullptr || olds.empty()) continue;
    const auto shared = [&](const Build* old) {
      return shared_hosts(old->table, pair.second->table);
    };
    const auto best = std::ranges::max_element(olds, {}, shared);
    if (is_lone || shared(*best) > 0) pair.first = take(best);
  }
  add_other_heirs(pairs);
  for (const Build* old : olds) pairs.emplace_back(old, nullptr);
  return pairs;
}

std::set<std::string> hosts_gone_elsewhere(std::span<const TablePair> pairs, const Build& old,
                                           const Build& heir) {
  std::set<std::string> hosts;
  for (const auto& [one, other] : pairs) {
    if (one != &old || other == nullptr || other == &heir) continue;
    for (const Set& set : other->table.sets) hosts.insert(set.host);
  }
  if (hosts.empty()) return hosts;
  for (const Set& set : heir.table.sets) hosts.erase(set.host);
  hosts.erase("");
  return hosts;
}

}  // namespace minke::compare
