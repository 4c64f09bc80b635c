// What `minke test` prints. The other forms are made from the JSON, so that all say the same.
#pragma once

#include <span>
#include <string>

#include "cli/core/terminal.h"
#include "compiler/cases/case.h"
#include "compiler/cases/coverage.h"
#include "runtime/base/json_fwd.h"

namespace minke::cli {

struct TestRun {
  struct Answer {
    const Explainer* explainer = nullptr;  // Of the table that the request goes to.
    Outcome outcome;
  };

  std::string file;
  std::span<const cases::Case> tests;
  std::vector<Answer> answers;  // One for each.
  std::vector<std::pair<const Table*, cases::Coverage>> coverages;
  bool coverage_required = false;
};

// A case that was put to a running gateway.
struct LiveResult {
  bool is_sent = false;
  int status = 0;  // 0 if there was no answer.
  std::vector<cases::Mismatch> mismatches;
};

Json test_json(const TestRun& run);
Json live_test_json(const std::string& file, std::span<const cases::Case> tests,
                    std::span<const LiveResult> results);
std::string test_text(const Json& report, const Painter& paint);
std::string test_junit(const Json& report);

}  // namespace minke::cli
