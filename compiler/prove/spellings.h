// ingress-nginx and minke's own profiles make the same normal form of most paths. They part over
// two kinds of spelling, which a diff between them therefore treats by themselves.
#pragma once

#include <string>
#include <vector>

#include "compiler/automaton/dfa.h"
#include "runtime/match/explain.h"

namespace minke::prove {

// A DFA that reads a path of PathSpace::kEscaped, and answers as `nginx` does for nginx's normal
// form of it: there %25 is a percent sign, and %2F a slash, which merges with its neighbours.
automaton::Dfa decoding_escapes(const automaton::Dfa& nginx);

// One request for each way in which the two treat dot segments differently. If they can, they vary
// a request to one of `hosts` that both tables forward alike.
std::vector<Request> dotted_requests(const Explainer& one, const Explainer& other,
                                     const std::vector<std::string>& hosts);

}  // namespace minke::prove
