// There is no end to headers, query parameters and cookies, but a few lists of conditions tell only
// a few classes of request apart. This finds one request of each class.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/model/condition.h"

namespace minke::prove {

// Rules that are tried in order. The first whose conditions all hold is the winner.
using Decision = std::vector<Conditions>;

inline constexpr size_t kNoWinner = SIZE_MAX;

struct RequestClass {
  Request example;
  std::vector<size_t> winners;  // One for each decision.
};

// Each combination of winners that a request can have, once, with as few headers as will do. Every
// example has the method, scheme, host and path of `base`. Nothing if that is past the budget.
std::optional<std::vector<RequestClass>> split_by_attributes(const Request& base,
                                                             std::span<const Decision> decisions,
                                                             const RegexCache& regexes);

// A test of the Cookie header that holds for the same requests as this test of one cookie. Nothing
// for any other condition, and for one that is not of plain words.
std::optional<Condition> as_cookie_header(const Condition& condition);

}  // namespace minke::prove
