#include "compiler/driver/answers.h"

#include <set>

#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/model/explain_json.h"

namespace minke::driver {

Json table_json(const routes::TablePlan& plan) {
  return {{"name", plan.name},
          {"controller", text_or_null(plan.served_by)},
          {"modelled", plan.controller->model != routes::Controller::Model::kSpecOnly},
          {"basis", text_or_null(plan.basis)},
          {"profile", plan.controller->name()}};
}

std::vector<manifest::Unread> not_understood(std::span<const Build> builds) {
  std::vector<manifest::Unread> all;
  std::set<const void*> seen;
  const auto add = [&](const manifest::Object& object, const char* reason) {
    if (!seen.insert(&object).second) return;
    all.push_back({.source = object.source,
                   .span = object.span,
                   .noun = object.kind,
                   .name = object.id(),
                   .reason = reason,
                   .hash = object.content_hash});
  };
  for (const Build& build : builds) {
    for (const Finding& finding : build.findings) {
      if (finding.severity != Severity::kError || !finding.object.empty() || !finding.source ||
          !seen.insert(finding.source.get()).second) {
        continue;
      }
      all.push_back({.source = finding.source,
                     .span = finding.span,
                     .noun = "file",
                     .reason = "kubectl would refuse a part of it",
                     .hash = hash64(finding.source->text())});
    }
    const auto left_out = build.plan.controller->left_out;
    const bool leaves_out = left_out != nullptr && !build.notes.empty();
    for (const routes::Declaration* declaration : build.selected) {
      const manifest::Object& object = *declaration->object;
      if (object.invalid || build.closures.contains(&object)) add(object, "it has an error");
      if (leaves_out && !left_out({&declaration, 1}).empty())
        add(object, "its controller leaves it out");
    }
  }
  return all;
}

}  // namespace minke::driver
