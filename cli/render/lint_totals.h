#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/render/unread.h"
#include "compiler/diag/finding.h"

namespace minke::cli {

// The reviews of all environments together.
struct LintTotals {
  std::vector<Finding> findings;
  UnreadList unread;
  size_t objects = 0, routes = 0, environments = 0;
  size_t selected = 0, left_out = 0, suppressed = 0, in_baseline = 0;
  bool has_reading_findings = false;

  // A fault in a base is one finding, with all the environments that have it.
  void add(std::vector<Finding> more, const std::string& environment);

  // "1 error, 2 warnings in 40 routes of 2 environments; 3 suppressed"
  std::string summary() const;

 private:
  std::map<std::string, size_t> indexes_;
};

}  // namespace minke::cli
