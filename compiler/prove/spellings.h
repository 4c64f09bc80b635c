// A controller that decodes every escape makes the same normal form of most paths as minke does.
// They part over two kinds of spelling, which a diff between them therefore treats by themselves.
#pragma once

#include <string>
#include <vector>

#include "compiler/automaton/dfa.h"
#include "runtime/model/explain.h"

namespace minke::prove {

// A DFA that reads a path of Space::kEscapedPaths, and answers as `decoding` does once it is fully
// decoded: %25 is then a percent sign, and %2F a slash, which merges with its neighbours.
automaton::Dfa decoding_escapes(const automaton::Dfa& decoding);

// Requests that take the same routes as this one, though a template may tell them apart: with a
// query, with the port in the Host, and, if `needless_escape`, with a letter of the path escaped.
std::vector<Request> respellings(const Request& request, bool needless_escape);

// One request for each way in which the two treat dot segments differently. If they can, they vary
// a request to one of `hosts` that both tables forward alike.
std::vector<Request> dotted_requests(const Explainer& one, const Explainer& other,
                                     const std::vector<std::string>& hosts);

}  // namespace minke::prove
