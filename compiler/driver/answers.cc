#include "compiler/driver/answers.h"

#include <map>
#include <set>

#include "runtime/base/hash.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "runtime/model/explain_json.h"

namespace minke::driver {
namespace {

using manifest::Unread;

// The words in the object's document that may be a Service's name.
std::set<std::string_view> words_of(const Unread& object) {
  std::string_view text = object.source->text();
  if (const char* start = object.source->raw_line(object.span.line).data())
    text.remove_prefix(start - text.data());
  text = text.substr(0, text.find("\n---"));
  std::set<std::string_view> words;
  for (size_t at = 0, end = 0; at < text.size(); at = ++end) {
    while (end < text.size() && (is_alnum(text[end]) || text[end] == '-')) ++end;
    if (end > at) words.insert(text.substr(at, end - at));
  }
  return words;
}

// A route of a kind that minke does not read still changes with its Services. A render may have
// changed their names, so there any Service of its namespace may be one.
void add_services_behind_unread(const routes::Catalog& catalog, std::vector<Unread>& all) {
  std::set<std::string_view> namespaces;
  std::multimap<std::string_view, const manifest::Service*> by_name;
  for (const Unread& route : catalog.objects().unread) {
    if (route.role != Unread::Role::kRoutes || !route.reason.starts_with("minke does not read"))
      continue;
    if (namespaces.empty()) {
      for (const auto* service : catalog.all<manifest::Service>())
        by_name.emplace(service->name.value, service);
    }
    const std::string_view name_space = split(route.name, '/').at(1);
    namespaces.insert(name_space);
    Unread& services = all.emplace_back(route);
    services.role = Unread::Role::kSetting;
    services.reason = "in a Service that it names";
    services.hash = 0;
    for (const std::string_view word : words_of(route)) {
      const auto [first, last] = by_name.equal_range(word);
      for (const auto& [name, service] : std::ranges::subrange(first, last))
        services.hash += hash_of_parts({service->id(), destination_of(*service)});
    }
  }
  for (const auto& [name, service] : by_name) {
    if (!catalog.objects().is_rendered || !namespaces.contains(service->name_space)) continue;
    all.push_back({.role = Unread::Role::kSetting,
                   .source = service->source,
                   .span = service->span,
                   .noun = service->kind,
                   .name = service->id(),
                   .reason = "a route that was not read may lead to it",
                   .hash = hash64(destination_of(*service))});
  }
}

// A vendor's middleware may also be named by a Gateway's route, or by an object that was left out.
bool has_only_modelled_users(const manifest::Kind& kind, std::span<const Build> builds) {
  const auto is_vendors = [&](const Build& one) {
    return one.plan.controller->vendor == kind.vendor;
  };
  const auto is_open = [](const Build& one) {
    return one.table.semantics->has_listeners || !one.left_out.empty() ||
           one.plan.controller->model == routes::Controller::Model::kSpecOnly;
  };
  return std::ranges::any_of(builds, is_vendors) && std::ranges::none_of(builds, is_open);
}

}  // namespace

std::string destination_of(const manifest::Service& service) {
  std::string text = service.selector + service.external_name;
  for (const manifest::ServicePort& port : service.ports) {
    const manifest::PortRef& target = port.target;
    text += fmt::format(" {}{}{}:{}", port.name, port.name.empty() ? "" : "=", port.port,
                        !target.name.empty()
                            ? target.name
                            : std::to_string(target.number != 0 ? target.number : port.port));
  }
  return text;
}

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
    for (const routes::Declaration* declaration : build.plan.of_other_vendors)
      add(*declaration->object, "its controller leaves it out");
    for (const routes::Declaration* declaration : build.selected) {
      const manifest::Object& object = *declaration->object;
      if (object.invalid || build.closures.contains(&object)) add(object, "it has an error");
      if (build.left_out.contains(&object)) add(object, "its controller leaves it out");
    }
  }
  if (builds.empty() || builds[0].catalog == nullptr) return all;
  // A Service, a class or a policy is in no table's list of objects.
  for (const manifest::Object* object : builds[0].catalog->objects().store.every_object()) {
    if (object->invalid && object->type->declare == nullptr) add(*object, "it has an error");
  }
  add_services_behind_unread(*builds[0].catalog, all);
  for (const manifest::Kind& kind : manifest::kinds()) {
    if (kind.vendor.empty() || kind.declare != nullptr || has_only_modelled_users(kind, builds))
      continue;
    for (const auto& object : builds[0].catalog->objects().store.of_kind(kind.name))
      add(*object, "a route that minke does not follow may use it");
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
    return !one.absentees.empty() ||
           (!one.candidates.empty() && one.candidates[0].set->kind != HostKind::kAny);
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
