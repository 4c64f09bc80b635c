#include <algorithm>
#include <set>

#include "compiler/lint/catalogue.h"
#include "compiler/lint/rule.h"
#include "compiler/lint/suppression.h"
#include "compiler/objects/field.h"
#include "compiler/routes/annotations.h"

namespace minke::lint {
namespace {

// What is wrong with the names, and a hint.
struct BadNames {
  std::string message;
  std::vector<std::string> notes;
};

std::optional<BadNames> judge_names(const std::vector<std::string_view>& names) {
  const auto known = rule_and_group_names();
  if (names.empty()) return BadNames{"this suppression names no rule, so it has no effect"};
  for (const std::string_view name : names) {
    if (std::ranges::find(known, name) != known.end()) continue;
    BadNames bad{fmt::format("there is no rule or group {}", quote(name)),
                 manifest::did_you_mean(name, known)};
    if (bad.notes.empty())
      bad.notes = {"minke lint --list-rules shows them; put -- before a reason"};
    return bad;
  }
  return std::nullopt;
}

void check_comments(const std::shared_ptr<const Source>& source, Report& report) {
  for (const IgnoreComment& comment : find_ignore_comments(*source)) {
    if (source->is_concealed(comment.span.line)) continue;
    if (const auto bad = judge_names(comment.names))
      report.add(source, comment.span, bad->message).notes = bad->notes;
  }
}

void check_invalid_suppression(const Input& input, Report& report) {
  std::set<const Source*> seen;
  for (const manifest::Object* object : all_objects(input.catalog)) {
    if (seen.insert(object->source.get()).second) check_comments(object->source, report);
    const manifest::Entry* annotation = routes::own_annotation(*object, kIgnoreName);
    if (annotation == nullptr) continue;
    if (const auto bad = judge_names(suppressed_names(annotation->value.value))) {
      report.add(*object, *annotation, bad->message).notes = bad->notes;
    }
  }
}

}  // namespace

extern const Rule kInvalidSuppression{
    .name = "invalid-suppression",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kLintOnly,
    .summary = "a suppression names no rule, or one that does not exist",
    .help =
        R"(A suppression names rules or groups, with commas between them. A reason may follow `--`:

    # minke: ignore missing-service -- the platform team deploys it
    # minke: ignore-file tls

The annotation `minke.org/ignore` takes the same list, for its whole object.)",
    .check_input = check_invalid_suppression,
};

}  // namespace minke::lint
