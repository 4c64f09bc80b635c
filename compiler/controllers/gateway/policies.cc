#include "compiler/controllers/gateway/policies.h"

#include <fmt/core.h>

#include <set>

#include "compiler/routes/custom_objects.h"

namespace minke::gateway {

std::vector<std::string> policies_of(const routes::Catalog& catalog, const Resource& object,
                                     std::string_view section) {
  std::set<std::string> texts;
  for (const auto& [policy, target] : routes::attached_to(catalog, object)) {
    if (!target->section.empty() && target->section != section) continue;
    std::string text = fmt::format("{} {}/{}", policy->kind, policy->name_space, policy->name);
    for (const std::string& key : target->tested_labels) {
      const manifest::Entry* label = object.label(key);
      text += label != nullptr ? fmt::format(", if it selects {}={}", key, label->value.value)
                               : ", if it selects what lacks " + key;
    }
    texts.insert(std::move(text));
  }
  return {texts.begin(), texts.end()};
}

}  // namespace minke::gateway
