#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/prove/stems.h"
#include "compiler/prove/witness.h"
#include "runtime/match/explain.h"

namespace minke::prove {

// Whether the route's pattern only bounds what ingress-nginx would match.
inline bool is_unknown(const Table& table, const Route& route) {
  return !table.effects[route.effects].unknown.empty();
}

// A set as one class of method sees it. A witness's first answer is the route that wins its path,
// if the routes that are left out of the DFA are set aside.
class MethodView {
 public:
  // It holds only the routes that may overlap `focus`, and is right only about paths in there.
  MethodView(const Explainer& explainer, const Set& set, std::string for_method,
             const StemSet& focus);

  // Ascending: regexes past the state budget, and unknown routes.
  const std::vector<uint32_t>& left_out() const { return left_out_; }

  // One for each route that wins any path.
  std::optional<std::vector<Witness>> winners() const;

  // The same, among the paths that this pattern matches.
  const std::vector<Witness>& winners_within(const Pattern& pattern);

  // The first route that is left out and takes the path from its winner, or might.
  std::optional<uint32_t> obstacle(const Witness& witness) const;

  // Whether the route surely matches what its pattern does.
  bool is_sure_of(uint32_t route) const {
    return !is_unknown(explainer_.table(), set_.routes[route]);
  }

  const std::string method;

 private:
  const Explainer& explainer_;
  const Set& set_;
  PathSpace space_;
  automaton::Dfa dfa_;
  std::vector<uint32_t> left_out_;
  std::map<Pattern, std::vector<Witness>> within_;
};

}  // namespace minke::prove
