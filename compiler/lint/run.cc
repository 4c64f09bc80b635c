#include "compiler/lint/run.h"

#include "compiler/lint/catalogue.h"

namespace minke::lint {

void check(const Input& input, const RuleFilter& wanted, std::deque<Problem>& problems) {
  for (const Rule& rule : all_rules()) {
    Report report(rule, problems);
    if (rule.check_input != nullptr && wanted(rule)) rule.check_input(input, report);
  }
}

void check(const Routing& routing, const RuleFilter& wanted, std::deque<Problem>& problems) {
  for (const Rule& rule : all_rules()) {
    Report report(rule, problems);
    const bool applies = rule.only_under == nullptr || rule.only_under == &routing.controller;
    if (rule.check_routing != nullptr && applies && wanted(rule))
      rule.check_routing(routing, report);
  }
}

std::deque<Problem> reading_problems(const routes::Catalog& catalog) {
  std::deque<Problem> problems;
  if (catalog.objects().findings.empty()) return problems;
  // Copies share an id, and so do objects with no name. Their last lines tell them apart.
  using Key = std::tuple<const Source*, std::string, uint32_t>;
  std::map<Key, const manifest::Object*> objects;
  for (const manifest::Object* object : all_objects(catalog)) {
    objects.emplace(Key(object->source.get(), object->id(), object->last_line), object);
  }
  for (const Finding& finding : catalog.objects().findings) {
    Problem& problem = problems.emplace_back(Problem{finding});
    // What could not be read has paths that nobody knows, so they cannot be closed.
    if (finding.object.empty()) problem.fallout = Fallout::kStop;
    const auto found =
        objects.lower_bound(Key(finding.source.get(), finding.object, finding.span.line));
    if (found != objects.end() && found->second->source == finding.source &&
        std::get<1>(found->first) == finding.object) {
      problem.subject = found->second;
    }
  }
  return problems;
}

bool is_noise(const Problem& problem) {
  const bool from_reading = problem.group == Group::kSyntax || problem.group == Group::kSchema;
  return !from_reading && problem.severity != Severity::kError && problem.subject != nullptr &&
         problem.subject->invalid;
}

}  // namespace minke::lint
