#include "compiler/lint/rule.h"
#include "compiler/routes/annotations.h"

namespace minke::lint {
namespace {

void check_invalid_priority(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    const routes::Priority priority = routes::read_priority(object);
    if (priority.fault == nullptr || !routing.is_ours(*declaration)) continue;
    if (object.invalid && priority.fault->value.value.empty())
      continue;  // It is no string, as reading has said.
    Problem& problem = report.add(object, *priority.fault, priority.problem);
    problem.span = priority.fault->value.span;
    problem.fix = "give the object one priority, as in minke.org/priority: \"10\"";
  }
}

}  // namespace

extern const Rule kInvalidPriority{
    .name = "invalid-priority",
    .group = Group::kRouting,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "a priority is no integer, or two disagree",
    .help =
        R"(The annotation `minke.org/priority` is an integer in quotes. Lower numbers come first, and
objects without one come last. Any key `minke.<domain>/priority` counts, so two of them on one
object must agree.)",
    .check_routing = check_invalid_priority,
};

}  // namespace minke::lint
