// A pattern's stem is text that all its paths start with. Two patterns can share a path only if
// one's stem starts with the other's, and so most pairs of routes need no automaton.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/model/pattern.h"

namespace minke::prove {

// Errs towards true: it gives up on the syntax in which a bracket might not be what it seems.
bool may_have_outer_choice(std::string_view regex);

// Holds for a regex that RE2 cannot read, too.
std::string_view stem_of(const Pattern& pattern);

class StemSet {
 public:
  explicit StemSet(std::vector<std::string_view> stems);

  bool may_overlap(const Pattern& pattern) const;

 private:
  std::vector<std::string_view> stems_;  // Sorted. None starts with another.
};

}  // namespace minke::prove
