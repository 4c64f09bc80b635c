#pragma once

#include <memory>
#include <string_view>

#include "compiler/automaton/dfa.h"

namespace minke::automaton {

// The minimal DFA that answers 0 for the paths that Regex matches, and kNoMatch for the rest.
// Null if the regex is unreadable or past its budget.
std::shared_ptr<const Dfa> regex_dfa(std::string_view regex);

// The NFA nodes that were visited to build that DFA, or to give up on it.
size_t regex_work(std::string_view regex);

}  // namespace minke::automaton
