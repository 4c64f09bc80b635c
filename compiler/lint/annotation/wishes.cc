#include "compiler/lint/annotation/wishes.h"

namespace minke::lint {

std::vector<ForeignWish> find_wishes(const Gateway& gateway, Wish wanted) {
  std::vector<ForeignWish> wishes;
  if (gateway.controller != Controller::kMinke) return wishes;
  const auto search = [&](const manifest::Object& object,
                          const std::vector<const manifest::Object*>& users) {
    for (const manifest::Entry& annotation : object.annotations) {
      if (wish_of(annotation, object) == wanted && !gateway.input.ignores(annotation))
        wishes.push_back({&object, &annotation, users});
    }
  };
  for (const routes::Declaration* declaration : gateway.declarations)
    search(*declaration->object, {});

  std::map<const manifest::Object*, std::vector<const manifest::Object*>> users;
  for (const BackendUse& use : gateway.backends()) {
    if (&use.holder() != use.declaration->object)
      users[&use.holder()].push_back(use.declaration->object);
    const manifest::Service* service = use.found->service;
    if (service != nullptr && !service->annotations.empty())
      users[service].push_back(&use.holder());
  }
  for (const auto& [object, its_users] : users) search(*object, its_users);
  return wishes;
}

Problem& report_wish(const ForeignWish& wish, std::string_view fault, Report& report) {
  const std::string& key = wish.annotation->key.value;
  Problem& problem = report.add(*wish.object, *wish.annotation, fmt::format("{} {}", key, fault));
  problem.involved = wish.users;
  problem.notes = {fmt::format("it is an annotation of {}", controller_of(key)->name)};
  if (!wish.users.empty())
    problem.notes.push_back(fmt::format("{} sends requests here", cite(*wish.users[0])));
  return problem;
}

}  // namespace minke::lint
