#include <array>

#include "compiler/lint/rule.h"
#include "compiler/objects/field.h"
#include "compiler/routes/annotations.h"

namespace minke::lint {
namespace {

void check_invalid_path_match(const Routing& routing, Report& report) {
  constexpr std::array<std::string_view, 2> kValues = {"prefix", "regex"};
  for (const routes::Declaration* declaration : routing.declarations) {
    const manifest::Object& object = *declaration->object;
    const manifest::Entry* annotation = routes::own_annotation(object, routes::kPathMatchName);
    if (annotation == nullptr || !routing.is_ours(*declaration)) continue;
    const std::string& value = annotation->value.value;
    if (value == kValues[0] || value == kValues[1] || (object.invalid && value.empty())) continue;
    Problem& problem =
        report.add(object, *annotation,
                   fmt::format("path-match must be prefix or regex, not {}", quote(value)));
    problem.span = annotation->value.span;
    problem.notes = manifest::did_you_mean(value, kValues);
  }
}

}  // namespace

extern const Rule kInvalidPathMatch{
    .name = "invalid-path-match",
    .group = Group::kAnnotation,
    .severity = Severity::kError,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "minke.org/path-match is neither prefix nor regex",
    .help =
        R"(`minke.org/path-match: prefix` makes plain string prefixes of an object's regex paths. `regex`
is the default. With any other value, minke cannot tell how the paths were meant.)",
    .check_routing = check_invalid_path_match,
};

}  // namespace minke::lint
