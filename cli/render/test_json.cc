#include "cli/render/test_formats.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::cli {
namespace {

// In a large set, the routes that do not match would bury the few that do.
Explanation brief_explanation(const Explainer& explainer, const Request& request) {
  constexpr size_t kMostRoutesShown = 20;
  Explanation explanation = explainer.explain(request);
  if (explanation.candidates.size() <= kMostRoutesShown) return explanation;
  std::erase_if(explanation.candidates, [](const Candidate& candidate) {
    return candidate.verdict == Verdict::kOtherPath && candidate.number > 0;
  });
  return explanation;
}

Json checked_json(const std::string& file, const cases::Case& test,
                  std::span<const cases::Mismatch> mismatches) {
  Json json = {{"name", text_or_null(test.name)}, {"file", file},
               {"line", test.span.line},          {"request", request_json(test.request)},
               {"passed", mismatches.empty()},    {"mismatches", Json::array()}};
  for (const cases::Mismatch& mismatch : mismatches) {
    json["mismatches"].push_back(
        {{"key", mismatch.key}, {"expected", mismatch.expected}, {"actual", mismatch.actual}});
  }
  return json;
}

Json case_json(const TestRun& run, const cases::Case& test, const TestRun::Answer& answer) {
  const auto& [explainer, outcome] = answer;
  const Table& table = explainer->table();
  const std::vector<cases::Mismatch> mismatches = cases::check(test, table, outcome);
  Json json = checked_json(run.file, test, mismatches);
  json["outcome"] =
      mismatches.empty()
          ? outcome_json(table, outcome)
          : explanation_json(table, test.request, brief_explanation(*explainer, test.request));
  return json;
}

Json coverage_json(const TestRun& run) {
  size_t covered = 0, dead = 0;
  Json routes = Json::array();
  for (const auto& [table, coverage] : run.coverages) {
    covered += coverage.covered;
    dead += coverage.dead;
    for (const cases::Uncovered& uncovered : coverage.uncovered) {
      Json route = route_json(*table, *uncovered.route);
      route["host"] = text_or_null(uncovered.set->host);
      route["example"] = uncovered.example ? request_json(*uncovered.example) : Json();
      routes.push_back(std::move(route));
    }
  }
  return {{"routes", covered + routes.size()},
          {"covered", covered},
          {"dead", dead},
          {"required", run.coverage_required},
          {"uncovered", routes}};
}

}  // namespace

Json test_json(const TestRun& run) {
  Json results = Json::array();
  size_t passed = 0;
  for (size_t i = 0; i < run.tests.size(); ++i) {
    results.push_back(case_json(run, run.tests[i], run.answers[i]));
    passed += results.back().at("passed") == true ? 1 : 0;
  }
  Json json = {{"profile", run.coverages[0].first->semantics->name},
               {"passed", passed},
               {"failed", run.tests.size() - passed},
               {"coverage", coverage_json(run)}};
  json["cases"] = std::move(results);
  return json;
}

Json live_test_json(const std::string& file, std::span<const cases::Case> tests,
                    std::span<const LiveResult> results) {
  Json sent = Json::array();
  size_t passed = 0;
  for (size_t i = 0; i < tests.size(); ++i) {
    const auto& [is_sent, status, mismatches] = results[i];
    if (!is_sent) continue;
    sent.emplace_back(checked_json(file, tests[i], mismatches))["status"] =
        status != 0 ? Json(status) : Json();
    passed += mismatches.empty() ? 1 : 0;
  }
  Json json = {{"passed", passed},
               {"failed", sent.size() - passed},
               {"not_sent", tests.size() - sent.size()}};
  json["cases"] = std::move(sent);
  return json;
}

}  // namespace minke::cli
