#include "compiler/lint/annotation/foreign.h"

#include <algorithm>
#include <set>

#include "compiler/routes/standing_in.h"
#include "runtime/base/text.h"

namespace minke::lint {
namespace {

bool asks_for_h2c(const manifest::Entry& annotation) {
  const std::string value = to_lower(trim(annotation.value.value));
  return value == "grpc" || value == "h2c" || value == "h2" || value == "http2" ||
         annotation.key.value.ends_with(".h2c") || annotation.key.value.ends_with("/grpc-services");
}

// A rewrite to the path that the request has, or a regex that matches every path.
bool keeps_path(const manifest::Entry& annotation, const routes::PathRule& rule) {
  const std::string_view key = annotation.key.value, value = trim(annotation.value.value);
  const bool is_root = rule.path.value == "/" && rule.pattern.kind != MatchKind::kExact;
  if (key.ends_with("/use-regex") || key.ends_with("/strip-path")) return is_root;
  if (!key.ends_with("/rewrite-target")) return false;
  return value == "/" ? is_root
                      : value == "/$1" && rule.path.value == "/(.*)" &&
                            rule.pattern.kind == MatchKind::kRegex;
}

}  // namespace

std::vector<ForeignAnnotation> find_foreign(const Routing& routing, AnnotationKind wanted) {
  std::vector<ForeignAnnotation> found;
  if (!routing.controller.is_own()) return found;
  std::set<const manifest::Object*> of_other_classes;
  const auto search = [&](const manifest::Object& object,
                          const std::vector<const manifest::Object*>& users,
                          const routes::Declaration* declaration) {
    for (const manifest::Entry& annotation : object.annotations) {
      if (routes::kind_of(annotation, object) == wanted && !routing.input.ignores(annotation))
        found.push_back(
            {&object, &annotation, users, declaration, of_other_classes.contains(&object)});
    }
  };
  for (const routes::Declaration* declaration : routing.declarations) {
    if (!declaration->has_own_class ||
        routes::canary_mark(*declaration, routing.options) != nullptr)
      of_other_classes.insert(declaration->object);
    search(*declaration->object, {}, declaration);
  }

  std::map<const manifest::Object*, std::vector<const manifest::Object*>> users;
  for (const BackendUse& use : routing.backends()) {
    if (&use.holder() != use.declaration->object)
      users[&use.holder()].push_back(use.declaration->object);
    const manifest::Service* service = use.found->service;
    if (service != nullptr && !service->annotations.empty())
      users[service].push_back(&use.holder());
    if (!use.declaration->has_own_class) of_other_classes.insert(service);
  }
  for (const auto& [object, its_users] : users) search(*object, its_users, nullptr);
  return found;
}

bool changes_requests(const ForeignAnnotation& foreign, const Routing& routing) {
  const manifest::Entry& annotation = *foreign.annotation;
  if (!foreign.stands_in) return false;
  if (foreign.declaration == nullptr) {
    // ingress-nginx reads no annotation of a Service.
    if (annotation.key.value.starts_with("nginx.")) return false;
    return !asks_for_h2c(annotation) ||
           std::ranges::any_of(routing.backends(), [&](const BackendUse& use) {
             return use.found->service == foreign.object &&
                    use.found->backend.protocol != Protocol::kH2c;
           });
  }
  if (asks_for_h2c(annotation)) {
    return std::ranges::any_of(foreign.declaration->backends(), [&](const routes::BackendRef* ref) {
      return routes::resolve(*ref, routing.input.catalog, routing.options.backends)
                 .backend.protocol != Protocol::kH2c;
    });
  }
  return foreign.declaration->paths.empty() ||
         !std::ranges::all_of(foreign.declaration->paths, [&](const routes::PathRule& rule) {
           return keeps_path(annotation, rule);
         });
}

std::string_view in_its_place(const manifest::Entry& annotation) {
  const std::string_view key = annotation.key.value;
  if (key.ends_with("/use-regex"))
    return "minke reads every path of type ImplementationSpecific as a regex, and no other";
  if (key.ends_with("/rewrite-target") || key.ends_with("/strip-path"))
    return "the backend gets the whole path; a KongRoute can strip it";
  if (key.ends_with("/canary"))
    return "as an ordinary Ingress it competes with its primary, and one of them takes all "
           "requests";
  if (key.contains("/limit-") || key.contains("rate-limit")) return "requests will not be limited";
  if (asks_for_h2c(annotation))
    return "for gRPC, set appProtocol: kubernetes.io/h2c on the Service's port";
  return "";
}

Problem& report_foreign(const ForeignAnnotation& foreign, std::string_view fault, Report& report) {
  const std::string& key = foreign.annotation->key.value;
  Problem& problem =
      report.add(*foreign.object, *foreign.annotation, fmt::format("{} {}", key, fault));
  problem.involved = foreign.users;
  problem.notes = {fmt::format("it is an annotation of {}", routes::vendor_of(key)->name)};
  if (!foreign.users.empty())
    problem.notes.push_back(fmt::format("{} sends requests here", cite(*foreign.users[0])));
  return problem;
}

}  // namespace minke::lint
