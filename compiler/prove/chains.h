// The routes that a table tries for one host, numbered so that two tables' can be compared quickly.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "compiler/prove/diff.h"
#include "runtime/model/table.h"

namespace minke::prove {

// A route in a host's chain. Equal numbers mean equal things, in whichever table.
struct ChainRoute {
  const Route* route = nullptr;       // Null for the chain's end, which takes what no route does.
  uint32_t behaviour = 0;             // What it does to the requests that it wins.
  uint32_t label = 0;                 // It is a part of the behaviour.
  uint32_t rule = 0;                  // The behaviour, and which requests it matches.
  const uint32_t* actions = nullptr;  // Of each of its branches, and then of its own action.

  const Pattern& pattern() const;
};

using Chain = std::vector<ChainRoute>;

class RuleNumbers {
 public:
  // One for each set.
  std::vector<Chain> number(const Table& table, const RouteLabel& label);

  // The end of a chain that answers with this status. With 0, it closes the connection.
  ChainRoute end(uint16_t status);

  // Equal for equal rules in the same order.
  uint32_t number(const Chain& chain);

 private:
  uint32_t action_number(const Table& table, const Route& route, ActionId id, size_t place);
  ChainRoute numbered(const Table& table, const Route& route, uint32_t label);

  std::unordered_map<std::string, uint32_t> actions_, behaviours_, rules_;
  std::deque<std::vector<uint32_t>> action_lists_;
  std::vector<std::pair<const Action*, uint32_t>> recent_;  // By the place in a route.
  std::map<std::vector<uint32_t>, uint32_t> chains_;
};

// Leaves only the routes that may share a request with one that was added, removed or moved. Other
// requests meet the same rules in the same order. So both are left empty if nothing differs.
void keep_what_differs(Chain& before, Chain& after);

// As many of `rules` as can be found that each chain has once, and both in the same order.
std::set<uint32_t> rules_in_one_order(const Chain& before, const Chain& after,
                                      const std::set<uint32_t>& rules);

}  // namespace minke::prove
