// All that differs between two inputs: it pairs their tables, has each pair proven, and compares
// what the tables do not hold.
#pragma once

#include <set>

#include "compiler/compare/setting_changes.h"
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

// The same for one pair of tables that the caller has chosen, before it is made into JSON.
struct Compared {
  const driver::Build* before = nullptr;
  const driver::Build* after = nullptr;
  prove::Diff diff;
  SettingChanges settings;
};

Compared compare_sides(const Side& before, const Side& after, prove::Depth depth);
Json comparison_json(std::span<const Compared> pairs, const std::set<std::string>& accepted);

// For a move to Gateway API. If `after` holds no Service or no Secret, it gets those of `before`,
// since routes move and backends stay. True if it got any.
bool lend_backends(const driver::Declared& before, manifest::Manifests& after);

// Whether a comparison holds nothing but accepted entries.
bool passes(const Json& comparison);

// What --accept may name.
std::vector<std::string> cause_names();

}  // namespace minke::compare
