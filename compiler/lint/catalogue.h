#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/lint/rule.h"

namespace minke::lint {

// Every rule, by group and name. Those of the groups syntax and schema have no check here: reading
// reports under them.
const std::vector<Rule>& all_rules();

// Null if there is none.
const Rule* find_rule(std::string_view name);

// What a setting or a suppression may name: a rule, or a whole group.
std::span<const std::string_view> rule_and_group_names();

}  // namespace minke::lint
