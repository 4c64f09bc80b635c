#include "compiler/driver/plans.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "compiler/driver/class_controllers.h"
#include "compiler/routes/api.h"
#include "compiler/routes/front_ends.h"
#include "runtime/base/text.h"

namespace minke::driver {
namespace {

using routes::Declaration;
using routes::TablePlan;

// Under these classes each Ingress gets an address of its own. So those that name no host do not
// compete for requests.
bool stands_alone(const Declaration& declaration, std::string_view class_name) {
  constexpr std::array<std::string_view, 4> kClasses = {"alb", "gce", "gce-internal", "tailscale"};
  return declaration.written_class && std::ranges::find(kClasses, class_name) != kClasses.end() &&
         std::ranges::all_of(declaration.hosts,
                             [](const auto& host) { return host.kind == HostKind::kAny; });
}

bool is_selected(const Declaration& declaration, std::string_view class_name,
                 const routes::Selection& selection) {
  if (!selection.admits(*declaration.object) || !routes::is_served_by_class(*declaration.object))
    return false;
  if (!selection.names_class()) return true;
  const auto is_named = [&](std::string_view name) {
    return std::ranges::count(selection.classes, name) > 0;
  };
  return declaration.claim.value == selection.claim &&
         (selection.all_classes || selection.classes.empty() || is_named(declaration.class_name) ||
          is_named(class_name));
}

// Objects with no class join the table of a controller that serves them beside its own.
void merge_classless(std::vector<TablePlan>& plans) {
  const auto is_classless = [](const Declaration* one) {
    return !one->written_class && one->object->type->is_standard;
  };
  for (TablePlan& plan : plans) {
    if (!plan.controller->takes_classless || !std::ranges::all_of(plan.declarations, is_classless))
      continue;
    const std::string usual = fmt::format("class {}", plan.controller->usual_class);
    const auto fitness = [&](const TablePlan& other) {
      const bool fits = &other != &plan && other.controller == plan.controller &&
                        !other.declarations.empty() && other.claim == plan.claim;
      return fits ? 1 + (other.name == usual) : 0;
    };
    TablePlan& heir = *std::ranges::max_element(plans, {}, fitness);
    if (fitness(heir) == 0) continue;
    std::ranges::copy(std::exchange(plan.declarations, {}), std::back_inserter(heir.declarations));
    std::ranges::sort(heir.declarations);
  }
  std::erase_if(plans, [](const TablePlan& plan) { return plan.declarations.empty(); });
}

void set_other_vendors_aside(TablePlan& plan) {
  const auto aside = std::ranges::stable_partition(plan.declarations, [&](const Declaration* one) {
    const std::string_view vendor = one->object->type->vendor;
    return vendor.empty() || vendor == plan.controller->vendor;
  });
  plan.of_other_vendors.assign(aside.begin(), aside.end());
  plan.declarations.erase(aside.begin(), aside.end());
}

std::vector<TablePlan> plans_by_class(const routes::Catalog& catalog,
                                      std::span<const routes::Declaration> all,
                                      const BuildOptions& options) {
  const ClassControllers controllers(catalog, all, options);
  // By Claim; by class, with minke's own first; and by the object, if it stands alone.
  std::map<std::tuple<std::string_view, bool, std::string_view, std::string>, TablePlan> by_key;
  for (const Declaration& declaration : all) {
    std::string_view name = controllers.class_of(declaration);
    if (!is_selected(declaration, name, options.selection)) continue;
    // Whoever names minke's class asks what minke would make of the objects that it takes.
    if (declaration.has_own_class && options.selection.names_class() &&
        is_selected(declaration, routes::kOwnClass, options.selection) &&
        std::ranges::count(options.selection.classes, name) == 0) {
      name = declaration.class_name;
    }
    const std::string& claim = declaration.claim.value;
    const bool is_own = !claim.empty() || routes::is_own_class(name, catalog);
    if (is_own) name = routes::kOwnClass;
    const std::string alone = stands_alone(declaration, name) ? declaration.object->id() : "";
    by_key[{claim, !is_own, name, alone}].declarations.push_back(&declaration);
  }
  std::vector<TablePlan> plans;
  for (auto& [key, plan] : by_key) {
    const auto& [claim, is_foreign, name, alone] = key;
    plan.claim = claim;
    plan.name = !claim.empty()
                    ? fmt::format("Claim {}", claim)
                    : fmt::format("class {}{}{}", name, alone.empty() ? "" : ", ", alone);
    controllers.assume(name, plan);
    plans.push_back(std::move(plan));
  }
  merge_classless(plans);
  return plans;
}

// Classes that are named together are one gateway's, if minke is among them or all have one model.
void merge_named(std::vector<TablePlan>& plans) {
  const auto differs = [&](const TablePlan& plan) {
    return plan.controller != plans[0].controller || plan.served_by != plans[0].served_by;
  };
  if (plans.size() < 2 || (!plans[0].controller->is_own() && std::ranges::any_of(plans, differs)))
    return;
  TablePlan& merged = plans[0];
  for (const TablePlan& plan : std::span(plans).subspan(1))
    std::ranges::copy(plan.declarations, std::back_inserter(merged.declarations));
  std::ranges::sort(merged.declarations);  // They lie in one list, in the order of objects.
  merged.name = "the selected classes";
  plans.resize(1);
}

}  // namespace

Result<std::vector<TablePlan>> plan_tables(const routes::Catalog& catalog,
                                           std::span<const routes::Declaration> all,
                                           const BuildOptions& options) {
  const routes::Selection& selection = options.selection;
  std::vector<TablePlan> plans;
  if (selection.parent.empty()) plans = plans_by_class(catalog, all, options);
  if (selection.names_class()) merge_named(plans);
  std::ranges::for_each(plans, set_other_vendors_aside);
  for (const routes::Api& api : routes::apis()) {
    if (api.plan_tables == nullptr) continue;
    auto more = api.plan_tables(catalog, all, selection);
    if (!more) return more;
    std::ranges::move(*more, std::back_inserter(plans));
  }
  return plans;
}

routes::TableOptions options_for(const TablePlan& plan, const BuildOptions& options) {
  routes::TableOptions chosen = options.table;
  chosen.controller = plan.controller;
  chosen.parent = plan.parent;
  chosen.is_for_minke = options.to_serve;
  chosen.class_controllers = options.controllers;
  return chosen;
}

}  // namespace minke::driver
