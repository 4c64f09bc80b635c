#include "compiler/apis/gateway/ownership.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/apis/gateway/implementations.h"

namespace minke::gateway {

std::string why_not_own(const routes::Catalog& catalog, std::string_view name) {
  const size_t slash = name.find('/');
  const auto* gateway = catalog.find<Gateway>(name.substr(0, slash), name.substr(slash + 1));
  if (gateway == nullptr) return fmt::format("the cluster has no Gateway {}", name);
  const std::string& class_name = gateway->class_name.value;
  const auto* described = catalog.find<GatewayClass>("", class_name);
  if (implementation_for(described != nullptr ? described->controller : "", class_name).is_own())
    return "";
  return fmt::format(
      "the class {} of the Gateway {} {}", class_name, name,
      described != nullptr ? "belongs to " + described->controller : "does not exist");
}

bool answers_for(const Reference& parent, const routes::Catalog& catalog,
                 const routes::Selection& selection) {
  if (parent.is(kGroup, Gateway::kKind)) return parent.short_name() == selection.parent;
  if (!parent.is(kGroup, ListenerSet::kKind)) return false;
  // Nothing says whose a ListenerSet was. If it is nobody's now, whoever can see that clears up.
  const auto is_seen = [&](const std::string& name_space) {
    return selection.namespaces.empty() || selection.parent.starts_with(name_space + "/") ||
           std::ranges::count(selection.namespaces, name_space) > 0;
  };
  const auto* set = catalog.find<ListenerSet>(parent.name_space, parent.name.value);
  if (set == nullptr) return is_seen(parent.name_space);
  const std::string owner = set->parent.short_name();
  return owner == selection.parent ||
         (is_seen(set->parent.name_space) && !why_not_own(catalog, owner).empty());
}

}  // namespace minke::gateway
