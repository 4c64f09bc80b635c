// How the path that a backend is sent, or a redirect's, comes from the request's. That says which
// sample requests are enough to show that two actions always agree.
#pragma once

#include "compiler/automaton/dfa.h"
#include "runtime/model/table.h"

namespace minke::prove {

struct Rewriting {
  Rewriting() = default;  // The path stays as it is.

  // Of what the route does under this branch, which may be null.
  Rewriting(const Table& table, const Route& route, const Branch* branch);

  // The result is fixed text, and then what follows this many bytes of the path.
  size_t stripped = 0;
  size_t fixed_bytes = 0;  // Every path of the route has the same first ones.
  bool changes_path = false;
  bool has_template = false;  // The result may also depend on the query, the port or the spelling.
  bool captures = false;      // It strips by a regex's groups, so the stripped bytes may vary.
  bool is_opaque = false;     // It changes the path in a way that no DFA can follow.
};

// When text is stripped and a prefix is put on, the join depends only on how the rest of the path
// starts and ends. This DFA has an answer for each such kind of rest.
const automaton::Dfa& kinds_of_rest();

// Whether two actions that agree on one path of each kind of rest, and on a second path, always
// agree. If the tables read paths differently, oddly spelt ones are set aside.
bool samples_decide(const Rewriting& one, const Rewriting& other, bool read_alike);

}  // namespace minke::prove
