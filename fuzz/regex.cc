// Input: a regex, then paths, with a NUL between each two. Our DFA agrees with RE2 on those paths,
// and on paths that take each end of each of its edges.
#include "runtime/model/regex.h"

#include <deque>
#include <unordered_set>

#include "compiler/automaton/regex_dfa.h"
#include "fuzz/harness/target.h"

namespace minke::fuzz {
namespace {

using automaton::Dfa;
using automaton::StateId;

void check_path(const Dfa& dfa, const Regex& regex, std::string_view path) {
  require((dfa.run(path) == 0) == regex.matches(path), "the DFA agrees with RE2", path);
}

// Breadth first, so each state is reached by its shortest path.
void check_edges(const Dfa& dfa, const Regex& regex, std::string_view tail) {
  constexpr size_t kMostStates = 48;
  std::deque<std::pair<StateId, std::string>> waiting{{automaton::kStart, ""}};
  std::unordered_set<StateId> seen{automaton::kStart};
  for (; !waiting.empty(); waiting.pop_front()) {
    const std::string& path = waiting.front().second;
    for_each_edge(dfa, waiting.front().first, [&](int first, int last, StateId to) {
      check_path(dfa, regex, path + static_cast<char>(first));
      check_path(dfa, regex, path + static_cast<char>(last) + std::string(tail));
      if (seen.size() < kMostStates && seen.insert(to).second) {
        waiting.emplace_back(to, path + static_cast<char>(last));
      }
    });
  }
}

}  // namespace

void check_input(std::string_view input) {
  const std::vector<std::string_view> pieces = split(input, '\0');
  const auto dfa = automaton::regex_dfa(pieces.front());
  if (!dfa) return;
  const auto regex = Regex::compile(pieces.front());
  require(regex.has_value(), "only a regex that RE2 reads has a DFA");
  check_path(*dfa, *regex, "");
  for (const std::string_view path : pieces) check_path(*dfa, *regex, path);
  check_edges(*dfa, *regex, pieces.size() > 1 ? pieces.back() : "");
}

}  // namespace minke::fuzz
