#include "compiler/lint/annotation/foreign.h"

namespace minke::lint {

std::vector<ForeignAnnotation> find_foreign(const Routing& routing, AnnotationKind wanted) {
  std::vector<ForeignAnnotation> found;
  if (!routing.controller.is_own()) return found;
  const auto search = [&](const manifest::Object& object,
                          const std::vector<const manifest::Object*>& users) {
    for (const manifest::Entry& annotation : object.annotations) {
      if (kind_of(annotation, object) == wanted && !routing.input.ignores(annotation))
        found.push_back({&object, &annotation, users});
    }
  };
  for (const routes::Declaration* declaration : routing.declarations)
    search(*declaration->object, {});

  std::map<const manifest::Object*, std::vector<const manifest::Object*>> users;
  for (const BackendUse& use : routing.backends()) {
    if (&use.holder() != use.declaration->object)
      users[&use.holder()].push_back(use.declaration->object);
    const manifest::Service* service = use.found->service;
    if (service != nullptr && !service->annotations.empty())
      users[service].push_back(&use.holder());
  }
  for (const auto& [object, its_users] : users) search(*object, its_users);
  return found;
}

Problem& report_foreign(const ForeignAnnotation& foreign, std::string_view fault, Report& report) {
  const std::string& key = foreign.annotation->key.value;
  Problem& problem =
      report.add(*foreign.object, *foreign.annotation, fmt::format("{} {}", key, fault));
  problem.involved = foreign.users;
  problem.notes = {fmt::format("it is an annotation of {}", vendor_of(key)->name)};
  if (!foreign.users.empty())
    problem.notes.push_back(fmt::format("{} sends requests here", cite(*foreign.users[0])));
  return problem;
}

}  // namespace minke::lint
