#pragma once

#include <optional>
#include <string_view>

#include "compiler/automaton/dfa.h"

namespace minke::automaton {

// The minimal DFA that answers 0 for the paths that Regex matches, and kNoMatch for the rest.
// Nothing if the regex is unreadable or past its budget.
std::optional<Dfa> regex_dfa(std::string_view regex);

}  // namespace minke::automaton
