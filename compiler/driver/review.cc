#include "compiler/driver/review.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "compiler/driver/plans.h"
#include "compiler/lint/run.h"
#include "compiler/lint/suppression.h"
#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

using lint::Problem;
using Sources = std::unordered_set<std::shared_ptr<const Source>>;

Sources sources_of(const manifest::Manifests& manifests) {
  Sources sources;
  for (const manifest::Object* object : manifests.store.every_object())
    sources.insert(object->source);
  for (const Finding& finding : manifests.findings) sources.insert(finding.source);
  for (const manifest::Unrendered& file : manifests.unrendered) sources.insert(file.source);
  return sources;
}

// The flags that make `minke explain` see this table.
std::string flags_for(const routes::TablePlan& table, const routes::Selection& selection) {
  if (!table.flags.empty()) return table.flags;
  std::set<std::string_view> classes;
  for (const routes::Declaration* declaration : table.declarations)
    classes.insert(declaration->class_name);
  std::string flags;
  if (!table.claim.empty()) {
    flags = " --claim " + lint::shell_word(table.claim);
  } else if (!std::ranges::all_of(table.declarations, &routes::Declaration::has_own_class)) {
    for (const std::string_view name : classes) flags += " --class " + lint::shell_word(name);
  }
  for (const std::string& name : selection.namespaces) flags += " -n " + lint::shell_word(name);
  const bool is_a_profile = routes::find_profile(table.controller->name()) == table.controller;
  if (is_a_profile && (table.controller != routes::profiles()[0] || !table.basis.empty()))
    flags += fmt::format(" --profile {}", table.controller->name());
  return flags;
}

class Reviewer {
 public:
  Reviewer(const routes::Catalog& catalog, std::span<const routes::Declaration> all,
           const BuildOptions& options, const std::string& input_words)
      : input_(catalog, all, lint::Purpose::kLint, options.table.ignored_annotations),
        options_(options),
        input_words_(input_words),
        problems_(lint::reading_problems(catalog)) {
    lint::check(input_, [this](const lint::Rule& rule) { return is_on(rule); }, problems_);
  }

  void check_tables(const std::vector<routes::TablePlan>& plans) {
    leave_out(input_.declarations);
    for (const routes::TablePlan& table : plans) {
      check_table(table, [this](const lint::Rule& rule) { return is_on(rule); });
    }
  }

  // A second copy is in no table, but its own errors should not wait until the first is removed.
  void check_copies() {
    const std::vector<routes::Declaration> copies = routes::declare_copies(input_.catalog);
    leave_out(copies);
    for (const routes::Declaration& copy : copies) {
      const auto plans = plan_tables(input_.catalog, {&copy, 1}, options_);
      for (const routes::TablePlan& table : plans.value_or(std::vector<routes::TablePlan>())) {
        check_table(table, [this](const lint::Rule& rule) {
          return is_on(rule) && rule.severity == Severity::kError;
        });
      }
    }
  }

  // `own` are the sources of the input, if it lies over a base.
  Review finish(const std::optional<Sources>& own) {
    Review review{.selected = selected_, .left_out = left_out_.size(), .routes = routes_};
    lint::Suppressions suppressions;
    for (Problem& problem : problems_) {
      const auto severity = options_.severities.of(problem.rule, problem.group, problem.severity);
      if (!severity || lint::is_noise(problem) || left_out_.contains(problem.subject)) continue;
      if ((own && !involves(problem, *own)) || !is_first_report(problem)) continue;
      problem.severity = *severity;
      if (suppressions.covers(problem, problem.subject)) {
        ++review.suppressed;
      } else {
        review.findings.push_back(std::move(problem));
      }
    }
    sort_findings(review.findings);
    return review;
  }

 private:
  bool is_on(const lint::Rule& rule) const {
    return options_.severities.of(rule.name, rule.group, rule.severity).has_value();
  }

  void leave_out(std::span<const routes::Declaration> declarations) {
    for (const routes::Declaration& declaration : declarations)
      left_out_.insert(declaration.object);
  }

  void check_table(const routes::TablePlan& table, const lint::RuleFilter& wanted) {
    for (const routes::Declaration* declaration : table.declarations) {
      if (left_out_.erase(declaration->object) == 0) continue;
      ++selected_;
      routes_ += declaration->backends().size() - declaration->rule_backends.size() +
                 declaration->rule_matches;
    }
    const routes::TableOptions table_options = options_for(table, options_);
    const size_t first = problems_.size();
    lint::check(lint::Routing(input_, table.declarations, table_options), wanted, problems_);
    const std::string flags = flags_for(table, options_.selection);
    for (size_t i = first; i < problems_.size(); ++i) suggest_explain(problems_[i], flags);
  }

  void suggest_explain(Problem& problem, const std::string& flags) const {
    if (problem.example.empty()) return;
    const bool usual_method = problem.method.empty() || problem.method == "GET";
    std::string headers;
    for (const auto& [name, value] : problem.example_headers)
      headers += fmt::format("-H {} ", lint::shell_word(fmt::format("{}: {}", name, value)));
    problem.notes.push_back(
        fmt::format("try: minke explain {}{}{}{}{}",
                    usual_method ? "" : "-X " + lint::shell_word(problem.method) + " ", headers,
                    lint::shell_word(problem.example), input_words_, flags));
  }

  static bool involves(const Problem& problem, const Sources& own) {
    return own.contains(problem.source) ||
           std::ranges::any_of(problem.involved,
                               [&](const auto* object) { return own.contains(object->source); });
  }

  // Several tables may share a Service, another object that holds a backend, or a route.
  bool is_first_report(const Problem& problem) {
    if (problem.subject == nullptr || (!problem.subject->kind.ends_with("Service") &&
                                       routes::is_served_by_class(*problem.subject)))
      return true;
    return reported_.emplace(problem.subject, problem.rule + problem.field + problem.message)
        .second;
  }

  const lint::Input input_;
  const BuildOptions& options_;
  const std::string& input_words_;
  std::deque<Problem> problems_;
  std::unordered_set<const manifest::Object*> left_out_;  // By the selection.
  size_t selected_ = 0, routes_ = 0;
  std::set<std::pair<const manifest::Object*, std::string>> reported_;
};

}  // namespace

Result<Review> review(manifest::Manifests input, std::optional<manifest::Manifests> base,
                      const BuildOptions& options, const std::string& input_words) {
  std::optional<Sources> own;
  if (base) {
    own = sources_of(input);
    input = routes::overlay(std::move(*base), std::move(input));
  }
  auto catalog = std::make_unique<const routes::Catalog>(std::move(input));
  auto declarations = routes::declare_all(*catalog, *options.table.controller);
  Reviewer reviewer(*catalog, declarations, options, input_words);
  const auto plans = plan_tables(*catalog, declarations, options);
  if (!plans) return fail(plans);
  reviewer.check_tables(*plans);
  reviewer.check_copies();
  Review review = reviewer.finish(own);
  review.catalog = std::move(catalog);
  review.declarations = std::move(declarations);
  return review;
}

}  // namespace minke::driver
