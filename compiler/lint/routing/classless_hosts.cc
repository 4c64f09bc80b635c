#include "compiler/lint/routing/classless_hosts.h"

#include <algorithm>

#include "compiler/routes/annotations.h"

namespace minke::lint {

std::vector<std::string_view> classless_hosts(const Gateway& gateway) {
  const auto is_classless = [](const routes::Declaration* declaration) {
    return !declaration->written_class && declaration->claim.value.empty();
  };
  std::vector<std::string_view> hosts;
  if (gateway.input.purpose != Purpose::kLint ||
      std::ranges::none_of(gateway.declarations, is_classless))
    return hosts;
  for (const auto& ingress : gateway.input.catalog.objects().ingresses) {
    if (ingress->class_name || ingress->annotation(routes::kClassKey) != nullptr) continue;
    for (const manifest::IngressRule& rule : ingress->rules) {
      if (!rule.paths.empty()) hosts.push_back(rule.host.value);
    }
  }
  return hosts;
}

}  // namespace minke::lint
