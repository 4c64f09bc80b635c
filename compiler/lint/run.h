#pragma once

#include <deque>
#include <functional>

#include "compiler/lint/rule.h"

namespace minke::lint {

using RuleFilter = std::function<bool(const Rule&)>;

// Each adds what the wanted rules find to `problems`.
void check(const Input& input, const RuleFilter& wanted, std::deque<Problem>& problems);
void check(const Routing& routing, const RuleFilter& wanted, std::deque<Problem>& problems);

// What reading found, each with its object.
std::deque<Problem> reading_problems(const routes::Catalog& catalog);

// An object that the API server refuses has values left empty, so only its errors can be trusted.
bool is_noise(const Problem& problem);

}  // namespace minke::lint
