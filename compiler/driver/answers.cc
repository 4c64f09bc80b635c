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
    for (const routes::Declaration* declaration : build.selected) {
      const manifest::Object& object = *declaration->object;
      if (object.invalid || build.closures.contains(&object)) add(object, "it has an error");
      if (build.left_out.contains(&object)) add(object, "its controller leaves it out");
    }
  }
  return all;
}

std::vector<size_t> closest_tables(std::span<const Explanation> one_for_each_table) {
  std::map<HostKind, std::vector<size_t>> by_kind;
  for (size_t i = 0; i < one_for_each_table.size(); ++i) {
    const Outcome& outcome = one_for_each_table[i].outcome;
    const std::vector<Candidate>& candidates = one_for_each_table[i].candidates;
    const Listener* listener = one_for_each_table[i].listener;
    if (outcome.stream != nullptr) {
      by_kind[HostKind::kExact].push_back(i);
    } else if (outcome.route != nullptr && !outcome.route->is_built_in()) {
      const auto winner = std::ranges::find(candidates, outcome.route,
                                            [](const Candidate& one) { return &one.route(); });
      const bool has_host = listener != nullptr && !listener->host.empty();
      const HostKind kind = winner != candidates.end() ? winner->set->kind : HostKind::kAny;
      by_kind[has_host ? std::min(kind, HostKind::kSuffix) : kind].push_back(i);
    }
  }
  if (!by_kind.empty()) return by_kind.begin()->second;
  // The table that knows the host has the most to say of why no route matches.
  const auto knows_host = std::ranges::find_if(one_for_each_table, [](const Explanation& one) {
    return !one.candidates.empty() && one.candidates[0].set->kind != HostKind::kAny;
  });
  return {static_cast<size_t>(knows_host - one_for_each_table.begin()) % one_for_each_table.size()};
}

bool names_host(const Build& build, std::string_view host) {
  return std::ranges::any_of(build.selected, [&](const routes::Declaration* declaration) {
    return std::ranges::any_of(declaration->hosts, [&](const routes::HostRule& rule) {
      const std::string_view name = rule.name.value;
      return name == host || (name.starts_with('*') && host.ends_with(name.substr(1)));
    });
  });
}

}  // namespace minke::driver
