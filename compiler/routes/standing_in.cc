#include "compiler/routes/standing_in.h"

#include <algorithm>
#include <map>

#include "compiler/routes/front_ends.h"
#include "compiler/routes/go_values.h"
#include "compiler/routes/https_only.h"
#include "compiler/routes/order.h"
#include "runtime/base/text.h"

namespace minke::routes {
namespace {

bool is_ignored(std::string_view key, const TableOptions& options) {
  return std::ranges::count(options.ignored_annotations, key) > 0;
}

// A class that nothing describes goes by its name, as "nginx-internal" does, or by its annotations.
bool serves_class(const Controller& controller, std::span<const Declaration* const> members,
                  const Catalog& catalog, const TableOptions& options) {
  const std::string& name = members[0]->class_name;
  if (const auto named = options.class_controllers.find(name);
      named != options.class_controllers.end())
    return named->second == controller.name() || named->second == controller.class_controller;
  if (const manifest::IngressClass* described = catalog.ingress_class(name))
    return described->controller.starts_with(controller.class_controller);
  return name.contains(controller.usual_class) ||
         std::ranges::any_of(members, [&](const Declaration* member) {
           return std::ranges::any_of(
               member->object->annotations, [&](const manifest::Entry& entry) {
                 return entry.key.value.starts_with(controller.annotation_prefix);
               });
         });
}

}  // namespace

std::vector<Implied> implied_duties(std::span<const Declaration* const> declarations,
                                    const Catalog& catalog, const TableOptions& options) {
  std::map<std::string_view, std::vector<const Declaration*>> classes;
  for (const Declaration* declaration : declarations) {
    if (!declaration->has_own_class && declaration->object->type->is_standard)
      classes[declaration->class_name].push_back(declaration);
  }
  std::vector<Implied> duties;
  for (const auto& [name, members] : classes) {
    for (const Controller* controller : profiles()) {
      if (controller->implied_duties != nullptr &&
          serves_class(*controller, members, catalog, options))
        std::ranges::move(controller->implied_duties(members, catalog, options),
                          std::back_inserter(duties));
    }
  }
  std::erase_if(duties, [&](const Implied& implied) {
    const bool is_written = implied.duty == Implied::Duty::kRedirectToHttps &&
                            forbids_plain_http(*implied.declaration, {});
    return is_written || is_ignored(implied.key, options);
  });
  return duties;
}

const manifest::Entry* canary_mark(const Declaration& declaration, const TableOptions& options) {
  if (declaration.has_own_class && declaration.written_class) return nullptr;
  const manifest::Entry* mark =
      declaration.object->annotation("nginx.ingress.kubernetes.io/canary");
  if (mark == nullptr || is_ignored(mark->key.value, options)) return nullptr;
  return parse_go_bool(to_lower(mark->value.value)) == true ? mark : nullptr;
}

void leave_out_canaries(std::vector<Set>& sets, std::span<const Declaration* const> origins,
                        const TableOptions& options) {
  std::vector<bool> is_canary(origins.size());
  for (size_t i = 0; i < origins.size(); ++i)
    is_canary[i] = canary_mark(*origins[i], options) != nullptr;
  if (std::ranges::count(is_canary, true) == 0) return;
  for (Set& set : sets)
    erase_routes(set.routes, [&](const Route& route) { return is_canary[route.origin]; });
  std::erase_if(sets, [](const Set& set) { return set.routes.empty(); });
}

}  // namespace minke::routes
