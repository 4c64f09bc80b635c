#include "compiler/controllers/gateway/controller.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/controllers/gateway/diff_settings.h"
#include "compiler/controllers/gateway/lower.h"
#include "compiler/controllers/gateway/settings_beyond.h"
#include "compiler/lint/rule.h"
#include "runtime/base/text.h"

namespace minke::gateway {
namespace {

using routes::Declaration;
using routes::TablePlan;
using Objects = std::unordered_set<const manifest::Object*>;

const routes::Controller& controller() {
  static const routes::Controller kController{
      .semantics = &kGatewaySemantics, .lower = lower, .oldest_wins = true};
  return kController;
}

// The declarations of these objects and of their copies, in the order of objects.
std::vector<const Declaration*> declarations_of(const Objects& objects,
                                                std::span<const Declaration> all,
                                                const routes::Catalog& catalog) {
  std::vector<const Declaration*> chosen;
  for (const Declaration& declaration : all) {
    const manifest::Object& object = *declaration.object;
    if (objects.contains(&object) ||
        (!catalog.duplicates().empty() &&
         objects.contains(catalog.find(object.kind, object.name_space, object.name.value)))) {
      chosen.push_back(&declaration);
    }
  }
  return chosen;
}

TablePlan plan_for(const GatewayState& state) {
  const Implementation& implementation = *state.implementation;
  TablePlan plan{.name = "Gateway " + state.short_name(),
                 .controller = &controller(),
                 .parent = state.gateway,
                 .flags = " --parent " + lint::shell_word(state.short_name())};
  plan.is_assumed = state.is_assumed();
  if (!implementation.controller.empty()) {
    plan.served_by = implementation.name;
    plan.basis = state.described_class != nullptr ? "its GatewayClass" : "the name of its class";
  } else if (state.described_class != nullptr) {
    plan.served_by = state.described_class->controller;
  }
  return plan;
}

// Those of the Gateway's table. None if the selection admits none of them.
Objects members_of(const GatewayState& state, const routes::Selection& selection) {
  Objects objects;
  for (const AnyRoute* route : state.routes) {
    if (selection.admits(*route)) objects.insert(route);
  }
  const auto is_admitted = [&](const SetState& set) { return selection.admits(*set.set); };
  if (objects.empty() && selection.parent.empty() && !selection.admits(*state.gateway) &&
      std::ranges::none_of(state.sets, is_admitted)) {
    return objects;
  }
  objects.insert(state.gateway);
  for (const SetState& set : state.sets) objects.insert(set.set);
  return objects;
}

// Routes and ListenerSets that have no Gateway.
Objects strays_of(const Topology& topology, const routes::Selection& selection) {
  Objects objects;
  if (!selection.parent.empty() || !selection.classes.empty() || !selection.claim.empty())
    return objects;
  for (const RouteState& state : topology.routes) {
    if (std::ranges::none_of(state.parents, [](const auto& one) { return one.gateway != nullptr; }))
      objects.insert(state.route);
  }
  for (const SetState& state : topology.stray_sets) objects.insert(state.set);
  std::erase_if(objects, [&](const auto* object) { return !selection.admits(*object); });
  return objects;
}

Result<std::vector<TablePlan>> plan_tables(const routes::Catalog& catalog,
                                           std::span<const Declaration> all,
                                           const routes::Selection& selection) {
  const Topology& topology = topology_of(catalog);
  std::vector<TablePlan> plans;
  std::vector<std::string> names;
  Objects strays = strays_of(topology, selection);  // The first table answers for them.
  for (const GatewayState& state : topology.gateways) {
    names.push_back(state.short_name());
    Objects objects = state.is_chosen_by(selection) ? members_of(state, selection) : Objects();
    if (objects.empty()) continue;
    objects.merge(strays);
    plans.push_back(plan_for(state));
    plans.back().declarations = declarations_of(objects, all, catalog);
  }
  if (!strays.empty()) {
    plans.push_back({.name = "routes without a Gateway",
                     .controller = &controller(),
                     .declarations = declarations_of(strays, all, catalog)});
  }
  if (selection.parent.empty() || !plans.empty()) return plans;
  return fail("--parent: the input has no Gateway {}{}{}", selection.parent,
              names.empty() ? "" : "; it has ", join(names, ", "));
}

std::optional<TablePlan> plan_of_artifact(const Table& table) {
  if (table.semantics != &kGatewaySemantics) return std::nullopt;
  const auto gateway = std::ranges::find(table.origins, Gateway::kKind, &Origin::kind);
  return TablePlan{
      .name = gateway != table.origins.end() ? "Gateway " + gateway->short_name() : "Gateway",
      .controller = &controller(),
      .served_by = std::string(implementations().front().name)};
}

}  // namespace

routes::Api with_tables(routes::Api api) {
  api.plan_tables = plan_tables;
  api.plan_of = plan_of_artifact;
  api.settings = add_settings;
  api.settings_beyond = add_settings_beyond;
  return api;
}

}  // namespace minke::gateway
