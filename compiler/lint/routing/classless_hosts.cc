#include "compiler/lint/routing/classless_hosts.h"

#include <algorithm>

#include "compiler/routes/annotations.h"

namespace minke::lint {

bool is_classless(const manifest::Ingress& ingress) {
  return !ingress.class_name && ingress.annotation(routes::kClassKey) == nullptr;
}

std::vector<std::string_view> classless_hosts(const Routing& routing) {
  const auto names_no_class = [](const routes::Declaration* declaration) {
    return !declaration->written_class && declaration->claim.value.empty();
  };
  std::vector<std::string_view> hosts;
  if (routing.input.purpose != Purpose::kLint ||
      std::ranges::none_of(routing.declarations, names_no_class))
    return hosts;
  for (const auto& ingress : routing.input.catalog.objects().ingresses) {
    if (!is_classless(*ingress)) continue;
    for (const manifest::IngressRule& rule : ingress->rules) {
      if (!rule.paths.empty()) hosts.push_back(rule.host.value);
    }
  }
  return hosts;
}

}  // namespace minke::lint
