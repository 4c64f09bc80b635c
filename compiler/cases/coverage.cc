#include "compiler/cases/coverage.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "runtime/model/path_groups.h"

namespace minke::cases {

Coverage measure_coverage(const Table& table, const prove::Reachability& reach,
                          std::span<const Outcome> outcomes) {
  using State = prove::Reach::State;
  // A case covers a route on all its listeners, since the route is written once.
  std::set<std::tuple<std::string_view, uint32_t, std::string_view>> covered;
  std::unordered_set<const Route*> winners;
  for (const Outcome& outcome : outcomes) winners.insert(outcome.route);
  for (const Set& set : table.sets) {
    for (const Route& route : set.routes) {
      if (table.semantics->has_listeners && winners.contains(&route))
        covered.emplace(set.host, route.origin, route.field);
    }
  }

  Coverage coverage;
  for (size_t s = 0; s < table.sets.size(); ++s) {
    const Set& set = table.sets[s];
    for (const std::vector<uint32_t>& numbers : group_by_written_path(set)) {
      const auto first_that_is = [&](State state) {
        return std::ranges::find(numbers, state, [&](uint32_t n) { return reach[s][n].state; });
      };
      const Route& first = set.routes[numbers[0]];
      if (covered.contains({set.host, first.origin, first.field}) ||
          std::ranges::any_of(numbers,
                              [&](uint32_t n) { return winners.contains(&set.routes[n]); })) {
        ++coverage.covered;
      } else if (const auto live = first_that_is(State::kReachable); live != numbers.end()) {
        coverage.uncovered.push_back({&set, &set.routes[*live], reach[s][*live].example});
      } else if (const auto open = first_that_is(State::kUnproven); open != numbers.end()) {
        coverage.uncovered.push_back({&set, &set.routes[*open]});
      } else {
        ++coverage.dead;
      }
    }
  }
  return coverage;
}

}  // namespace minke::cases
