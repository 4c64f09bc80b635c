#include "compiler/lint/routing/classless_hosts.h"

#include <algorithm>

namespace minke::lint {

bool is_classless(const routes::Declaration& declaration) {
  return declaration.object->type->is_standard && !declaration.written_class;
}

std::vector<std::string_view> classless_hosts(const Routing& routing) {
  const auto names_no_class = [](const routes::Declaration* declaration) {
    return !declaration->written_class && declaration->claim.value.empty();
  };
  std::vector<std::string_view> hosts;
  if (routing.input.purpose != Purpose::kLint ||
      std::ranges::none_of(routing.declarations, names_no_class))
    return hosts;
  for (const routes::Declaration& declaration : routing.input.declarations) {
    if (!is_classless(declaration)) continue;
    for (const routes::PathRule& rule : declaration.paths)
      hosts.push_back(declaration.hosts[rule.host].name.value);
  }
  return hosts;
}

}  // namespace minke::lint
