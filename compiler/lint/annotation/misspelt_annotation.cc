#include <algorithm>
#include <array>

#include "compiler/lint/rule.h"
#include "compiler/lint/suppression.h"
#include "compiler/routes/annotations.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

constexpr std::array kOwnNames = {routes::kPriorityName, routes::kPathMatchName, routes::kClaimName,
                                  kIgnoreName};

bool is_own_key(std::string_view key) {
  const auto name = routes::own_annotation_name(key);
  return name && std::ranges::find(kOwnNames, *name) != kOwnNames.end();
}

// From keys such as minke.org/priorty, mikne.org/priority, minke/priority and minke.org.priority.
std::optional<std::string_view> meant_name(std::string_view key) {
  constexpr std::array<std::string_view, 1> kMinke = {"minke"};
  const std::string domain = to_lower(key.substr(0, key.find('/')));
  const std::string label = domain.substr(0, domain.find('.'));
  // A name that is only close to ours, as in mine.io, is likely somebody else's.
  const bool is_ours = label == kMinke[0] || domain == label || domain.ends_with(".org");
  if (!is_ours || !closest(label, kMinke)) return std::nullopt;
  return closest(to_lower(key.substr(key.find_last_of("./") + 1)), kOwnNames);
}

void check_own_keys(const manifest::Object& object, Report& report) {
  for (const manifest::Entry& annotation : object.annotations) {
    const std::string& key = annotation.key.value;
    const auto meant = meant_name(key);
    if (is_own_key(key) || (!meant && !routes::own_annotation_name(key))) continue;
    report.add(object, annotation, fmt::format("minke has no annotation {}", quote(key))).notes = {
        meant ? fmt::format("did you mean \"minke.org/{}\"?", *meant)
              : "it reads priority, path-match, claim and ignore"};
  }
  for (const manifest::Entry& label : object.labels) {
    if (!is_own_key(label.key.value) || object.annotation(label.key.value) != nullptr) continue;
    const routes::Written at{"", label.key.span,
                             fmt::format("metadata.labels[{}]", label.key.value)};
    report.add(object, at, fmt::format("{} has no effect as a label", label.key.value)).fix =
        "move it to metadata.annotations";
  }
}

void check_misspelt_annotation(const Routing& routing, Report& report) {
  for (const routes::Declaration* declaration : routing.declarations) {
    if (routing.is_ours(*declaration)) check_own_keys(*declaration->object, report);
  }
}

}  // namespace

extern const Rule kMisspeltAnnotation{
    .name = "misspelt-annotation",
    .group = Group::kAnnotation,
    .severity = Severity::kWarning,
    .runs_in = RunsIn::kEveryCommand,
    .summary = "a key looks like one of minke's, but is not",
    .help =
        R"(minke reads the annotations `minke.org/priority`, `minke.org/path-match`, `minke.org/claim` and
`minke.org/ignore`, and the same names under any `minke.<domain>/`. Any other key has no effect,
and nor has a label.)",
    .check_routing = check_misspelt_annotation,
};

}  // namespace minke::lint
