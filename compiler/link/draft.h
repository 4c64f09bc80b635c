// An artifact without its backends' addresses. Pods come and go far more often than routes change,
// so sync keeps the draft, and only finishes it again.
#pragma once

#include <string>
#include <vector>

#include "compiler/link/file_layout.h"
#include "runtime/model/table.h"

namespace minke::link {

// A list for each backend of a table.
using Addresses = std::vector<std::vector<HostPort>>;

Addresses addresses_of(const Table& table);

struct Draft {
  std::string strings;                    // The start of kStrings.
  std::vector<format::Backend> backends;  // Without their endpoints.
  std::vector<Section> sections;          // All but those two and kEndpoints.

  size_t fallback_routes = 0;        // Regexes that run in RE2.
  size_t matchers_without_code = 0;  // Under MatcherOptions::cached_code_only.
  bool awaits_code = false;          // A build without that option would add some.

  // The artifact's bytes.
  Result<std::string> finish(const Addresses& addresses) const;
};

}  // namespace minke::link
