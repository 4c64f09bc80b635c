// All that differs between two inputs: it pairs their tables, has each pair proven, and compares
// what the tables do not hold.
#pragma once

#include <set>

#include "compiler/compare/setting_changes.h"
#include "compiler/driver/build.h"
#include "runtime/base/json_fwd.h"

namespace minke::compare {

struct Input {
  // Never empty. An artifact's has only its table and its plan.
  std::span<const driver::Build> tables;
  const driver::BuildOptions& options;
};

// In the form of report.h.
Json compare_inputs(const Input& before, const Input& after, const std::set<std::string>& accepted);

// The same for one pair of tables that the caller has chosen, before it is made into JSON.
struct Compared {
  const driver::Build* before = nullptr;
  const driver::Build* after = nullptr;
  prove::Diff diff;
  SettingChanges settings;
};

Compared compare_sides(const Side& before, const Side& after, prove::Depth depth);

}  // namespace minke::compare
