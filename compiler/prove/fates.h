// What routes do to their requests, in a form that can be compared between tables.
#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/match/explain.h"

namespace minke::prove {

// A route in a host's chain. Equal numbers mean equal things, in whichever table.
struct Entry {
  const Route* route = nullptr;  // Null for the last entry, which takes what no route does.
  uint32_t action = 0;           // What it does to a request that it wins.
  uint32_t rule = 0;             // The action, and which requests it matches.

  const Pattern& pattern() const;
};

using Chain = std::vector<Entry>;

class RuleNumbers {
 public:
  // The entries of each set, and then one list with the last entry alone.
  std::vector<Chain> number(const Table& table);

  // Equal for equal rules in the same order.
  uint32_t number(const Chain& entries);

 private:
  Entry entry(const Route* route, const std::string& action);

  std::unordered_map<std::string, uint32_t> actions_, rules_;
  std::map<std::vector<uint32_t>, uint32_t> chains_;
};

// Leaves only the entries that may share a request with one that was added, removed or moved. Other
// requests meet the same rules in the same order. So both are left empty if nothing differs.
void keep_what_differs(Chain& before, Chain& after);

bool same_fate(const Table& old_table, const Outcome& before, const Table& new_table,
               const Outcome& after);

}  // namespace minke::prove
