#include <deque>
#include <filesystem>

#include "cli/core/terminal.h"
#include "cli/input/table_input.h"
#include "cli/monitor/live_gateway.h"
#include "cli/render/finding_text.h"
#include "cli/render/test_formats.h"
#include "compiler/cases/generate.h"
#include "compiler/cases/read_cases.h"
#include "compiler/driver/answers.h"
#include "runtime/artifact/artifact.h"
#include "runtime/base/json.h"
#include "runtime/base/parallel.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

// A team's cases are about minke's own gateways, if the input has any. Empty if one has errors.
Result<Tables> load_tested(const TableInput& input) {
  auto tables = input.load();
  if (!tables) return tables;
  const auto keep_if_any = [&](auto wanted) {
    if (std::ranges::any_of(*tables, wanted)) std::erase_if(*tables, std::not_fn(wanted));
  };
  keep_if_any([](const driver::Build& one) { return one.plan.controller->is_own(); });
  keep_if_any([](const driver::Build& one) { return one.plan.claim.empty(); });
  std::ranges::for_each(*tables, report_findings);
  if (std::ranges::any_of(*tables, &driver::Build::refused)) tables->clear();
  return tables;
}

class Test : public Command {
 public:
  void declare(Flags& flags) override {
    flags.argument("CASES", cases_path_,
                   "A YAML file of requests and what to expect. Leave it out with --generate");
    flags.arguments("INPUT", input_.manifests.paths,
                    "Files, folders, - for standard input, or one artifact");
    flags.choice("--format", format_, {"text", "json", "junit"}, "The form of the report");
    flags.toggle("--require-coverage", require_coverage_,
                 "Also fail if a reachable route has no case");
    flags.toggle("--generate", generate_,
                 "Print a case for each reachable route, and test nothing");
    gateway_.declare(flags);
    // It must come before the input's own checks, which look at the INPUT arguments.
    flags.after_parsing([this](const Flags& parsed) {
      return generate_ ? prepare_generating(parsed) : prepare_testing(parsed);
    });
    input_.declare(flags);
    input_.manifests.declare_onto(flags);
  }

  Result<int> run() override { return generate_ ? generate() : test(); }

 private:
  Result<> prepare_generating(const Flags& flags) {
    for (const char* name : {"--format", "--require-coverage", "--against"}) {
      if (flags.find(name)->given) return fail("{} has no meaning with --generate", name);
    }
    if (cases_path_.empty()) return {};
    if (std::error_code unused;
        cases_path_ != "-" && !std::filesystem::exists(cases_path_, unused)) {
      return fail(
          "{} does not exist; --generate takes no CASES, as in: minke test --generate INPUT > "
          "CASES",
          cases_path_);
    }
    input_.manifests.paths.insert(input_.manifests.paths.begin(), cases_path_);
    return {};
  }

  Result<> prepare_testing(const Flags& flags) const {
    const std::vector<std::string>& paths = input_.manifests.paths;
    if (cases_path_.empty())
      return fail("name a file of cases, or write one with: minke test --generate INPUT > CASES");
    if (std::error_code unused;
        std::filesystem::is_directory(cases_path_, unused) || looks_like_artifact(cases_path_)) {
      return fail("{} is no file of cases; name the cases first: minke test CASES INPUT...",
                  cases_path_);
    }
    if (gateway_.is_named()) {
      const bool has_input = !paths.empty() || input_.manifests.from_cluster;
      if (!has_input && !flags.find("--require-coverage")->given) return {};
      return fail("--against asks a gateway, so it takes no {}",
                  has_input ? "INPUT" : "--require-coverage");
    }
    const bool input_is_piped =
        paths.empty() ? !input_.manifests.from_cluster : std::ranges::count(paths, "-") > 0;
    if (cases_path_ == "-" && input_is_piped)
      return fail("standard input can hold the cases or the manifests, and not both");
    return {};
  }

  Result<int> generate() const {
    const auto tables = load_tested(input_);
    if (!tables) return fail(tables);
    if (tables->empty()) return kExitFound;
    if (tables->size() > 1) {
      return fail("the input has tables for {} and {}; choose one with --class or --parent",
                  (*tables)[0].plan.name, (*tables)[1].plan.name);
    }
    const Table& table = tables->front().table;
    if (!table.refusals.empty()) {
      report_error("nginx refuses this configuration: " + table.refusals[0].reason);
      return kExitFound;
    }
    const cases::Generated generated =
        cases::generate_cases(table, prove::find_reachability(table));
    if (generated.unproven > 0)
      report_warning(fmt::format("no case for {}, which minke routes marks as unproven",
                                 plural(generated.unproven, "route")));
    if (generated.count == 0 && !input_.manifests.allow_empty)
      return fail("no route is known to be reachable, so there is no case to write");
    print(generated.yaml);
    return kExitFine;
  }

  Result<int> test() {
    const auto source = manifest::load_source(cases_path_);
    if (!source) return fail(source);
    const auto tests = cases::read_cases(*source);
    if (!tests) {
      print_error(findings_text(tests.error(), Painter::for_errors()));
      return kExitUnusable;
    }
    if (gateway_.is_named()) return send_cases((*source)->name(), *tests);
    const auto tables = load_tested(input_);
    if (!tables) return fail(tables);
    return tables->empty() ? kExitFound : run_cases(*tables, (*source)->name(), *tests);
  }

  void print_report(const Json& report) const {
    print(format_ == "json"    ? json_text(report)
          : format_ == "junit" ? test_junit(report)
                               : test_text(report, Painter::for_output()));
  }

  LiveResult send_case(const cases::Case& test) const {
    if (!gateway_.may_send(test.request)) return {};
    const auto answer = gateway_.send(test.request);
    if (!answer) return {true, 0, {{"outcome", "an answer", answer.error()}}};
    Headers headers;
    for (const auto& [name, value] : answer->headers) headers.push_back({name, value});
    return {true, answer->status, cases::check_answer(test, answer->status, headers)};
  }

  Result<int> send_cases(const std::string& file, const std::vector<cases::Case>& tests) {
    if (const auto loaded = gateway_.load_trust(); !loaded) return fail(loaded);
    std::vector<LiveResult> results(tests.size());
    parallel_for(tests.size(), [&](size_t i) { results[i] = send_case(tests[i]); });
    if (std::ranges::none_of(results, &LiveResult::is_sent))
      return fail("no case has a safe method; to send the others, add --unsafe-methods");
    const Json report = live_test_json(file, tests, results);
    print_report(report);
    return report.at("failed") == 0 ? kExitFine : kExitFound;
  }

  int run_cases(const Tables& tables, const std::string& file,
                const std::vector<cases::Case>& tests) const {
    std::deque<Explainer> explainers;
    for (const driver::Build& build : tables) explainers.emplace_back(build.table);
    TestRun run{.file = file, .tests = tests, .coverage_required = require_coverage_};
    run.answers.resize(tests.size());
    parallel_for(tests.size(), [&](size_t i) {
      std::vector<Explanation> each;
      for (size_t t = 0; tables.size() > 1 && t < tables.size(); ++t)
        each.push_back(explainers[t].explain(tests[i].request));
      const Explainer& closest = explainers[each.empty() ? 0 : driver::closest_tables(each)[0]];
      run.answers[i] = {&closest, closest.decide(tests[i].request)};
    });
    for (const Explainer& explainer : explainers) {
      std::vector<Outcome> outcomes;
      for (const TestRun::Answer& answer : run.answers) {
        if (answer.explainer == &explainer) outcomes.push_back(answer.outcome);
      }
      const Table& table = explainer.table();
      run.coverages.emplace_back(
          &table, cases::measure_coverage(table, prove::find_reachability(table), outcomes));
    }
    Json report = test_json(run);
    for (const driver::Build& build : tables)
      report["tables"].push_back(driver::table_json(build.plan));
    print_report(report);
    const bool fine = report.at("failed") == 0 &&
                      (!require_coverage_ || report.at("coverage").at("uncovered").empty());
    return fine ? kExitFine : kExitFound;
  }

  TableInput input_;
  LiveGateway gateway_;
  std::string cases_path_;
  std::string format_ = "text";
  bool require_coverage_ = false;
  bool generate_ = false;
};

const Registration<Test> kTest({
    .name = "test",
    .summary = "Check a team's own expectations of its routes",
    .examples = {"minke test --generate k8s/ > routes.test.yaml",
                 "minke test routes.test.yaml k8s/",
                 "minke test routes.test.yaml --against 127.0.0.1:8080",
                 "minke test routes.test.yaml routes.minke --require-coverage --format junit"},
});

}  // namespace
}  // namespace minke::cli
