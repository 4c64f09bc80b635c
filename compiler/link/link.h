#pragma once

#include <string>

#include "compiler/link/matchers.h"
#include "runtime/base/result.h"
#include "runtime/model/table.h"

namespace minke::link {

struct Linked {
  std::string bytes;
  size_t fallback_routes = 0;        // Regexes that run in RE2.
  size_t matchers_without_code = 0;  // Under MatcherOptions::cached_code_only.
  bool awaits_code = false;          // A build without that option would add some.
};

// The artifact for a table. Equal tables and targets give equal bytes.
Result<Linked> link_artifact(const Table& table, const MatcherOptions& options);

}  // namespace minke::link
