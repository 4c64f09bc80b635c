// What routes do to their requests, in a form that can be compared between tables.
#pragma once

#include <string>

#include "runtime/model/outcome.h"

namespace minke::prove {

// Equal for actions, of any tables, that do the same to a request. Shares are merged and reduced,
// and what only reports show is left out. Unequal keys prove nothing.
std::string action_key(const Table& table, const Route& route, ActionId action);

std::string pattern_key(const Pattern& pattern);
std::string conditions_key(const Conditions& conditions);

// Whether no client and no backend could tell the two apart. They may be of different tables.
bool same_fate(const Outcome& before, const Outcome& after);

}  // namespace minke::prove
