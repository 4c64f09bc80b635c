// All that differs between two inputs: it pairs their tables, has each pair proven, and compares
// what the tables do not hold.
#pragma once

#include <set>

#include "compiler/driver/build.h"
#include "runtime/base/json_fwd.h"

namespace minke::compare {

struct Input {
  std::span<const driver::Build>
      tables;  // Never empty. An artifact's has only its table and its plan.
  const driver::BuildOptions& options;
};

// As schemas/diff.schema.json describes it. Entries whose cause is `accepted` are marked so.
Json compare_inputs(const Input& before, const Input& after, const std::set<std::string>& accepted);

// Whether that holds nothing but accepted entries.
bool passes(const Json& comparison);

// What --accept may name.
std::vector<std::string> cause_names();

}  // namespace minke::compare
