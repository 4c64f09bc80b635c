#include "compiler/driver/build.h"

#include <algorithm>
#include <functional>
#include <set>

#include "compiler/driver/dependents.h"
#include "compiler/driver/plans.h"
#include "compiler/lint/catalogue.h"
#include "compiler/lint/routing/namespace_takeover.h"
#include "compiler/lint/run.h"
#include "compiler/lint/suppression.h"
#include "compiler/objects/rules.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/text.h"

namespace minke::driver {
namespace {

using lint::Fallout;
using lint::Problem;

// A question about a cluster is answered for the table that sync serves.
bool answers_as_sync(const Build& build, const BuildOptions& options) {
  const bool is_own = options.table.controller->is_own() ||
                      (build.plan.parent != nullptr && build.plan.served_by == routes::kOwnClass);
  return build.catalog->is_whole() && !options.to_serve && is_own;
}

// With --skip-invalid, a command that only answers shows what a gateway would close.
bool runs(const lint::Rule& rule, const Build& build, const BuildOptions& options) {
  if (rule.runs_in != lint::RunsIn::kServing) return rule.runs_in == lint::RunsIn::kEveryCommand;
  const bool closes = options.skip_invalid || answers_as_sync(build, options);
  return options.to_serve || (closes && rule.severity == Severity::kError);
}

lint::Input lint_input(const Declared& input, const BuildOptions& options) {
  return {*input.catalog, input.declarations,
          options.to_serve ? lint::Purpose::kServe : lint::Purpose::kAnswer,
          options.table.ignored_annotations};
}

std::deque<Problem> find_problems(const Build& build, const lint::Input& input,
                                  const BuildOptions& options) {
  const lint::Routing routing(input, build.selected, options.table);
  const auto wanted = [&](const lint::Rule& rule) { return runs(rule, build, options); };
  std::deque<Problem> problems = lint::reading_problems(*build.catalog);
  for (Problem& problem : problems) {
    if (problem.rule == manifest::kRemovedApiVersion.name ||
        problem.rule == manifest::kExperimentalField.name)
      problem.severity = Severity::kWarning;
  }
  lint::check(input, wanted, problems);
  lint::check(routing, wanted, problems);
  return problems;
}

// Keeps the findings that concern the table, and closes or refuses for their errors.
class Gate {
 public:
  Gate(Build& build, const BuildOptions& options) : build_(build), options_(options) {}

  void judge(std::deque<Problem> problems) {
    if (problems.empty()) return;
    if (dependents_.empty()) dependents_ = find_dependents(build_, options_.selection);
    for (Problem& problem : problems) {
      if (!concerns_table(problem)) continue;
      if (problem.severity == Severity::kError) {
        enforce(problem);
      } else if (is_silenced(problem)) {
        continue;
      }
      build_.findings.push_back(std::move(problem));
    }
    for (const auto& [id, closure] : faults_) {
      for (const manifest::Object* object : dependents_[id])
        keep_first(build_.closures, object, closure);
    }
    sort_findings(build_.findings);
  }

  // A stream is all that its object has, so nothing of it stays when its place is another's.
  // One on a listener may have several hosts, and its table has already left out those at fault.
  void drop_streams() const {
    std::erase_if(build_.table.streams, [&](const Stream& stream) {
      return !build_.table.semantics->has_listeners &&
             dropped_.contains(build_.selected[stream.origin]->object);
    });
  }

 private:
  bool concerns_table(const Problem& problem) const {
    return problem.object.empty() || dependents_.contains(problem.object) ||
           (problem.fallout == Fallout::kDrop &&
            std::ranges::any_of(problem.involved, [&](const auto* other) {
              return dependents_.contains(other->id());
            }));
  }

  bool is_silenced(const Problem& problem) {
    return lint::is_noise(problem) ||
           !options_.severities.of(problem.rule, problem.group, problem.severity) ||
           suppressions_.covers(problem, problem.subject);
  }

  // An error in the files that are laid over a cluster still stops the command, unless only minke's
  // proxy objects to it.
  bool goes_on_past(const Problem& problem) const {
    if (options_.skip_invalid || options_.goes_on) return true;
    return answers_as_sync(build_, options_) && problem.subject != nullptr &&
           (problem.subject->stored ||
            lint::find_rule(problem.rule)->runs_in == lint::RunsIn::kServing);
  }

  void enforce(const Problem& problem) {
    if (!goes_on_past(problem) || problem.fallout == Fallout::kStop) {
      build_.refused |= !options_.goes_on;
    } else if (problem.fallout == Fallout::kDrop) {
      dropped_.insert(problem.subject);
    } else {
      const bool forbids = problem.fallout == Fallout::kForbid;
      const routes::Closure closure{
          static_cast<uint16_t>(forbids ? 403 : 503),
          fmt::format("{} is invalid: {}", problem.object, problem.message)};
      keep_first(faults_, problem.object, closure);
    }
  }

  // 403 before 503, and then by text, so that the order of the findings does not reach the
  // artifact.
  static void keep_first(auto& closures, const auto& key, const routes::Closure& closure) {
    routes::Closure& kept = closures.try_emplace(key, closure).first->second;
    if (std::tie(closure.status, closure.reason) < std::tie(kept.status, kept.reason))
      kept = closure;
  }

  Build& build_;
  const BuildOptions& options_;
  Dependents dependents_;
  std::map<std::string, routes::Closure> faults_;  // By the id of the object that has the error.
  lint::Suppressions suppressions_;
  std::set<const manifest::Object*> dropped_;
};

Build build_planned(const std::shared_ptr<const Declared>& input, routes::TablePlan plan,
                    const lint::Input& for_rules, BuildOptions options) {
  options.table = options_for(plan, options);
  options.selection.claim = plan.claim;
  Build build{
      .input = input, .catalog = input->catalog.get(), .selected = std::move(plan.declarations)};
  build.plan = std::move(plan);
  for (const routes::Declaration* declaration : build.plan.of_other_vendors)
    build.left_out.insert(declaration->object);
  if (!build.left_out.empty())
    build.notes.push_back(routes::vendors_note(build.plan.of_other_vendors));
  if (const auto remarks = options.table.controller->remarks) {
    for (routes::Remark& remark : remarks(build.selected, *build.catalog, options.table)) {
      build.notes.push_back(std::move(remark.text));
      build.left_out.insert(remark.left_out.begin(), remark.left_out.end());
    }
  }

  Gate gate(build, options);
  gate.judge(find_problems(build, for_rules, options));
  if (build.refused) return build;

  std::vector<routes::Takeover> takeovers;
  build.table = routes::build_table(build.selected, *build.catalog, options.table, build.closures,
                                    &takeovers);
  gate.judge(lint::takeover_problems(takeovers));
  gate.drop_streams();
  if (const manifest::Claim* claim = build.catalog->claim(build.plan.claim))
    build.table.address = claim->address.value;
  return build;
}

// Nothing if a class's table is meant.
Result<std::optional<routes::TablePlan>> plan_of_parent(const Declared& input,
                                                        const BuildOptions& options) {
  const bool is_named = !options.selection.parent.empty();
  if (!is_named && !options.takes_only_parent) return std::nullopt;
  auto plans = plan_tables(*input.catalog, input.declarations, options);
  if (!plans) return fail(plans);
  const auto is_by_class = [](const routes::TablePlan& plan) {
    return !plan.controller->semantics->has_listeners;
  };
  if (plans->empty() || std::ranges::any_of(*plans, is_by_class)) return std::nullopt;
  const auto is_minkes = [](const routes::TablePlan& plan) {
    return plan.served_by == routes::kOwnClass;
  };
  if (std::ranges::any_of(*plans, is_minkes)) std::erase_if(*plans, std::not_fn(is_minkes));
  if (plans->size() > 1) {
    std::vector<std::string> choices;
    for (const routes::TablePlan& plan : *plans) choices.emplace_back(trim(plan.flags));
    return fail("an artifact holds one Gateway; choose with {}", join(choices, " or "));
  }
  routes::TablePlan& plan = plans->front();
  if (plan.parent == nullptr) return fail("the routes name no Gateway that the input has");
  if (plan.is_assumed && options.to_serve)
    return fail("the input lacks the {}, so its listeners are not known; add its file", plan.name);
  return std::move(plan);
}

}  // namespace

std::shared_ptr<const Declared> declare(manifest::Manifests manifests,
                                        const BuildOptions& options) {
  auto input = std::make_shared<Declared>();
  input->catalog = std::make_unique<routes::Catalog>(std::move(manifests));
  input->declarations = routes::declare_all(*input->catalog, *options.table.controller);
  // Either copy may be the one that was meant, so the paths of both are closed.
  if (options.skip_invalid || options.goes_on)
    std::ranges::move(routes::declare_copies(*input->catalog),
                      std::back_inserter(input->declarations));
  return input;
}

Result<std::vector<Build>> build_each(const std::shared_ptr<const Declared>& input,
                                      const BuildOptions& options) {
  auto plans = plan_tables(*input->catalog, input->declarations, options);
  if (!plans) return fail(plans);
  // An input with no table still has its errors, and an answer to every request.
  if (plans->empty())
    plans->push_back({.name = "class minke",
                      .controller = options.table.controller,
                      .claim = options.selection.claim});
  const lint::Input for_rules = lint_input(*input, options);
  std::vector<Build> builds;
  for (routes::TablePlan& plan : *plans)
    builds.push_back(build_planned(input, std::move(plan), for_rules, options));
  return builds;
}

Result<Build> build(manifest::Manifests manifests, const BuildOptions& options) {
  const std::shared_ptr<const Declared> input = declare(std::move(manifests), options);
  auto of_parent = plan_of_parent(*input, options);
  if (!of_parent) return fail(of_parent);
  if (*of_parent)
    return build_planned(input, std::move(**of_parent), lint_input(*input, options), options);
  auto selected = routes::select(input->declarations, options.selection, options.without_own_class);
  if (!selected) return fail(selected);
  routes::TablePlan plan{.controller = options.table.controller,
                         .declarations = std::move(selected->declarations),
                         .claim = options.selection.claim};
  Build build = build_planned(input, std::move(plan), lint_input(*input, options), options);
  build.notes.insert(build.notes.begin(), selected->notes.begin(), selected->notes.end());
  return build;
}

}  // namespace minke::driver
