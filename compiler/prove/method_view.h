#pragma once

#include <map>
#include <set>

#include "compiler/automaton/set_dfa.h"
#include "compiler/prove/stems.h"
#include "compiler/prove/witness.h"
#include "runtime/model/explain.h"

namespace minke::prove {

// A request, and the route that wins it if the routes that are left out of the DFA are set aside.
struct Win {
  uint32_t route = 0;
  Request request;
  std::string path;  // Its normal form.
};

// A set as it looks to the requests of one class of method, and of one scheme.
class MethodView {
 public:
  // It holds only the routes that may overlap `focus`, and is right only about paths in there.
  // Its requests differ from `base` only in their paths, queries and headers.
  // With `only`, it ends at the last of those routes, and leaves all others out of its DFA.
  MethodView(const Explainer& explainer, const Set& set, Request base, const StemSet& focus,
             const std::set<uint32_t>& only = {});

  // What it took to build, and a measure of what a search through it takes.
  size_t work() const;

  // Ascending: regexes past the state budget, and unknown routes.
  const std::vector<uint32_t>& left_out() const { return left_out_; }

  // At least one for each route that wins any request. Adds the routes whose conditions are past
  // the budget to `undecided`. Nothing if the paths are.
  std::optional<std::vector<Win>> winners(std::vector<uint32_t>& undecided) const;

  // The same, among the requests that this route matches.
  std::vector<Win> winners_within(const Route& route);

  // The first route that is left out and takes the request from its winner, or might.
  std::optional<uint32_t> obstacle(const Win& win) const;

 private:
  bool add_wins(const Witness& witness, const Conditions& wanted, std::vector<Win>& wins) const;

  const Explainer& explainer_;
  const Set& set_;
  Request base_;
  Space space_;
  automaton::SetDfa automaton_;
  std::vector<uint32_t> left_out_;
  std::map<Pattern, std::vector<Witness>> within_;
};

}  // namespace minke::prove
