// The ways to write a route's pattern in Gateway API.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/pattern.h"

namespace minke::convert {

struct PathForm {
  // Exact and prefix rules at these paths can take its requests, or the usual ones among them. They
  // have no final slash. Empty if only a regex will do.
  std::vector<std::string> anchors;
  bool is_literal = false;  // Those rules can take all of its requests.

  std::string stem;   // In lower case. All its paths start with it, in some case.
  std::string regex;  // For the whole path.
};

PathForm form_of(const Pattern& pattern);

// From a regex of the model, which is open at its end, to one that means the same whether or not an
// implementation anchors it.
std::string whole_regex(std::string_view regex);

std::string quote_regex(std::string_view text);

}  // namespace minke::convert
