#pragma once

#include <string>

#include "compiler/link/draft.h"
#include "compiler/link/matchers.h"
#include "runtime/base/result.h"
#include "runtime/model/table.h"

namespace minke::link {

Result<Draft> link_draft(const Table& table, const MatcherOptions& options);

// The counts are those of the draft.
struct Linked {
  std::string bytes;
  size_t fallback_routes = 0;
  size_t matchers_without_code = 0;
  bool awaits_code = false;
};

// The artifact for a table. Equal tables and targets give equal bytes.
Result<Linked> link_artifact(const Table& table, const MatcherOptions& options);

}  // namespace minke::link
