// A comparison as JSON, as schemas/diff.schema.json describes it.
#pragma once

#include "compiler/compare/compare.h"

namespace minke::compare {

// Entries whose cause is `accepted` are marked so.
Json comparison_json(std::span<const Compared> pairs, const std::set<std::string>& accepted);

// Whether a comparison holds nothing but accepted entries.
bool passes(const Json& comparison);

// What --accept may name.
std::vector<std::string> cause_names();

}  // namespace minke::compare
