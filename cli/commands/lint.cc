#include <algorithm>

#include "cli/core/terminal.h"
#include "cli/input/manifest_input.h"
#include "cli/input/output_path.h"
#include "cli/input/settings.h"
#include "cli/input/table_flags.h"
#include "cli/render/finding_formats.h"
#include "cli/render/finding_text.h"
#include "cli/render/lint_totals.h"
#include "cli/render/rule_text.h"
#include "compiler/driver/baseline.h"
#include "compiler/driver/review.h"
#include "compiler/lint/catalogue.h"
#include "compiler/lint/suppression.h"
#include "runtime/base/text.h"

namespace minke::cli {
namespace {

// The state's own findings are not reported, but these hide objects that the input may clash with.
void warn_of_unparsed(const manifest::Manifests& state) {
  for (const Finding& finding : state.findings) {
    if (finding.group != Group::kSyntax || finding.severity != Severity::kError) continue;
    report_warning(fmt::format("--onto: the document at {}:{} is left out: {}",
                               finding.source->name(), finding.span.line, finding.message));
  }
}

// Freeing a large input, object by object, would add about a tenth to the run.
void keep_until_exit(driver::Review review) {
  static auto* const kKept = new std::vector<driver::Review>;
  kKept->push_back(std::move(review));
}

class Lint : public Command {
 public:
  void declare(Flags& flags) override {
    flags.arguments("INPUT", input_.paths, "Files, folders, or - for standard input");
    flags.choice("--format", format_,
                 {"text", "json", "sarif", "junit", "github", "gitlab", "markdown"},
                 "The form of the findings; markdown is for --list-rules");
    flags.choice("--fail-on", fail_on_, {"error", "warning", "note", "never"},
                 "The least severity that gives exit status 1");
    flags.option("--severity", "RULE=LEVEL", severities_,
                 "Set a rule or a group to off, note, warning or error");
    const auto set_baseline = [this](const std::string& path) {
      baseline_ = path;
      return Result<>();
    };
    flags.custom("--baseline", "FILE", set_baseline,
                 "Leave out the findings that this file lists; '' overrides .minke.yaml with none");
    flags.option("--write-baseline", "FILE", new_baseline_,
                 "Accept the present findings, by writing them to this file");
    flags.option("--explain", "RULE", explained_, "Print a rule's help, and exit");
    flags.toggle("--list-rules", list_rules_, "List the rules, and exit");
    input_.declare(flags);
    input_.declare_onto(flags);
    declare_selection(flags, options_.selection);
    declare_routing(flags, options_);
  }

  Result<int> run() override {
    if (!explained_.empty()) return explain_rule();
    if (list_rules_) return list_rules();
    if (format_ == "markdown") return fail("--format markdown is only for --list-rules");
    if (const auto set = set_severities(); !set) return fail(set);
    auto environments = input_.environments(options_.selection.namespaces);
    if (!environments) return fail(environments);
    LintTotals totals;
    for (repository::Environment& environment : *environments) {
      const auto reviewed = review_environment(environment, environments->size() == 1, totals);
      if (!reviewed) return fail(reviewed);
    }
    sort_findings(totals.findings);
    if (totals.objects == 0 && !totals.has_reading_findings && !input_.allow_empty) {
      if (totals.unread.empty()) {
        print_error(findings_text(totals.findings, Painter::for_errors()));
        return fail("the input holds no Kubernetes object; if that is meant, add --allow-empty");
      }
      if (const auto reported = report(totals); !reported) return reported;
      return fail("no Kubernetes object could be read; if that is meant, add --allow-empty");
    }
    return new_baseline_.empty() ? report(totals) : accept(totals.findings);
  }

 private:
  Result<int> explain_rule() const {
    const lint::Rule* rule = lint::find_rule(explained_);
    if (rule == nullptr) {
      const auto meant = closest(explained_, lint::rule_and_group_names());
      return fail("there is no rule \"{}\"; {}", explained_,
                  meant && lint::find_rule(*meant) != nullptr
                      ? fmt::format("did you mean {}?", *meant)
                      : "see minke lint --list-rules");
    }
    print(format_ == "json" ? rules_json({rule, 1}) : rule_help_text(*rule));
    return kExitFine;
  }

  int list_rules() const {
    const std::vector<lint::Rule>& rules = lint::all_rules();
    print(format_ == "json"       ? rules_json(rules)
          : format_ == "markdown" ? rules_markdown(rules)
                                  : rule_list_text(rules));
    return kExitFine;
  }

  Result<> set_severities() {
    for (const std::string& assignment : severities_) {
      const std::vector<std::string_view> sides = split(assignment, '=');
      if (sides.size() != 2) return fail("--severity takes RULE=LEVEL, not \"{}\"", assignment);
      if (const auto set = set_severity(options_.severities, sides[0], sides[1]); !set)
        return fail("--severity: {}", set.error());
    }
    return {};
  }

  // What names this input to another command.
  std::string input_words(const std::string& environment) const {
    constexpr size_t kMostPaths = 8;
    std::string words;
    for (const std::string& path : input_.paths) words += " " + lint::shell_word(path);
    if (input_.paths.size() > kMostPaths) words = " INPUT...";
    if (!environment.empty()) words += " --env " + lint::shell_word(environment);
    if (input_.tool_options.fetch) words += " --fetch";
    if (input_.repository.no_render) words += " --no-render";
    // A value may be a secret, and findings are often public.
    for (const auto& [name, value] : input_.given_variables)
      words += fmt::format(" --var {0}=\"${0}\"", name);
    if (input_.from_cluster) words += " --cluster";
    if (!input_.onto.empty()) words += " --onto " + lint::shell_word(input_.onto);
    const std::string& name_space = input_.read_options.default_namespace;
    return name_space == "default" ? words
                                   : words + " --default-namespace " + lint::shell_word(name_space);
  }

  Result<driver::Review> review_input(manifest::Manifests own, const std::string& words) const {
    if (input_.onto.empty()) return driver::review(std::move(own), std::nullopt, options_, words);
    auto base = input_.read_base(own, options_.selection.namespaces);
    if (!base) return fail(base);
    warn_of_unparsed(*base);
    return driver::review(std::move(own), std::move(*base), options_, words);
  }

  Result<> review_environment(repository::Environment& environment, bool is_only,
                              LintTotals& totals) const {
    repository::ReadMode mode = input_.mode();
    mode.failures_as_findings = true;
    manifest::Manifests own = environment.read(mode);
    totals.objects += own.object_count;
    totals.has_reading_findings |= !own.findings.empty();
    totals.environments += !environment.name().empty() && own.object_count > 0 ? 1 : 0;
    totals.unread.add(own, environment.name());
    if (!input_.onto.empty() && totals.environments > 1)
      return fail("--onto is one cluster's state; choose its environment with --env");
    auto review = review_input(
        std::move(own),
        input_words(is_only && input_.repository.wanted.empty() ? "" : environment.name()));
    if (!review) return fail(review);
    std::vector<Finding> findings = std::move(review->findings);
    environment.locate(findings);
    // A patch or a values file may have a comment of its own.
    lint::Suppressions suppressions;
    totals.suppressed += std::erase_if(
        findings, [&](const Finding& finding) { return suppressions.covers(finding, nullptr); });
    totals.add(std::move(findings), environment.name());
    totals.routes += review->routes;
    totals.selected += review->selected;
    totals.left_out += review->left_out;
    totals.suppressed += review->suppressed;
    if (is_only) keep_until_exit(std::move(*review));
    return {};
  }

  Result<int> accept(Findings findings) const {
    if (const auto usable = check_baseline_output(new_baseline_, input_.paths); !usable)
      return fail(usable);
    if (const auto written = driver::write_baseline(new_baseline_, findings); !written)
      return fail(written);
    print_error(fmt::format("wrote {}: {}\n", printable(new_baseline_),
                            plural(findings.size(), "finding")));
    return kExitFine;
  }

  std::optional<Severity> failing_severity() const {
    for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
      if (fail_on_ == severity_name(severity)) return severity;
    }
    return std::nullopt;
  }

  std::string formatted(const LintTotals& totals) const {
    const Findings findings = totals.findings;
    if (format_ == "json") return findings_json(findings, totals.unread);
    if (format_ == "sarif") return findings_sarif(findings, totals.unread);
    if (format_ == "junit") return findings_junit(findings, totals.unread, failing_severity());
    if (format_ == "github") return findings_github(findings, totals.unread);
    if (format_ == "gitlab") return findings_gitlab(findings, totals.unread);
    return findings_text(findings, Painter::for_output()) + totals.summary();
  }

  Result<int> report(LintTotals& totals) const {
    if (!baseline_.empty()) {
      const auto baseline = driver::Baseline::read(baseline_);
      if (!baseline) return fail(baseline);
      totals.in_baseline = baseline->remove_known(totals.findings);
    }
    print(repository::without_stand_ins(formatted(totals)));
    if (format_ == "github") print_error(totals.summary());
    if (totals.selected == 0 && totals.left_out > 0)
      report_warning("the selection leaves no Ingress, Gateway or other route");
    const auto least = failing_severity();
    const bool failed = least && std::ranges::any_of(totals.findings, [&](const Finding& found) {
                          return found.severity >= *least;
                        });
    return failed ? kExitFound : kExitFine;
  }

  ManifestInput input_;
  driver::BuildOptions options_;
  std::string format_ = "text";
  std::string fail_on_ = "error";
  std::vector<std::string> severities_;
  std::string baseline_;
  std::string new_baseline_;
  std::string explained_;
  bool list_rules_ = false;
};

const Registration<Lint> kLint({
    .name = "lint",
    .summary = "Find what is wrong with manifests, as the API server would and beyond",
    .examples = {"minke lint .", "helm template shop ./chart | minke lint --fail-on warning",
                 "minke lint k8s/ --onto cluster --format github",
                 "minke lint --explain unreachable-route"},
});

}  // namespace
}  // namespace minke::cli
