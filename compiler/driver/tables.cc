#include "compiler/driver/tables.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "compiler/lint/annotation/vendors.h"
#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

using routes::Controller;
using routes::Declaration;

// Under these classes each Ingress gets an address of its own. So those that name no host do not
// compete for requests.
bool stands_alone(const Declaration& declaration, std::string_view class_name) {
  constexpr std::array<std::string_view, 4> kClasses = {"alb", "gce", "gce-internal", "tailscale"};
  return declaration.written_class && std::ranges::find(kClasses, class_name) != kClasses.end() &&
         std::ranges::all_of(declaration.hosts,
                             [](const auto& host) { return host.kind == HostKind::kAny; });
}

class Divider {
 public:
  Divider(const routes::Catalog& catalog, const Controller& profile)
      : catalog_(catalog), profile_(profile) {}

  void add(const Declaration& declaration) {
    const std::string& claim = declaration.claim.value;
    std::string_view name = claim.empty() ? class_of(declaration) : routes::kOwnClass;
    if (routes::is_own_class(name, catalog_)) name = routes::kOwnClass;
    const std::string alone = stands_alone(declaration, name) ? declaration.object->id() : "";
    const auto [entry, is_new] = tables_.try_emplace({claim, name, alone});
    if (is_new) entry->second = table_for(name, claim);
    entry->second.declarations.push_back(&declaration);
  }

  std::vector<LintTable> take() {
    std::vector<LintTable> tables;
    tables.reserve(tables_.size());
    for (auto& [key, table] : tables_) tables.push_back(std::move(table));
    return tables;
  }

  LintTable own_table(std::string claim) const { return {{}, &profile_, std::move(claim)}; }

 private:
  // An object with no class that carries another controller's annotations is that controller's.
  std::string_view class_of(const Declaration& declaration) const {
    const bool has_class = declaration.written_class || catalog_.default_class() != nullptr;
    if (has_class || !declaration.object->type->is_standard) return declaration.class_name;
    const lint::Vendor* known = lint::annotating_vendor(*declaration.object);
    if (known == nullptr) return declaration.class_name;
    if (!profile_.is_own() &&
        (known->usual_class == profile_.usual_class || known->usual_class.empty())) {
      return declaration.class_name;
    }
    const Controller* modelled = find_modelled(&Controller::usual_class, known->usual_class);
    return modelled != nullptr ? class_for(*modelled) : known->usual_class;
  }

  // Null if there is none.
  static const Controller* find_modelled(std::string_view Controller::* key,
                                         std::string_view value) {
    const auto all = routes::profiles();
    const auto found = std::ranges::find(all, value, key);
    return found != all.end() && !value.empty() ? *found : nullptr;
  }

  // If its usual class is another's, its controller's name stands in, which no class can have.
  std::string_view class_for(const Controller& controller) const {
    for (const auto& described : catalog_.all<manifest::IngressClass>()) {
      if (described->controller == controller.class_controller) return described->name.value;
    }
    return catalog_.ingress_class(controller.usual_class) == nullptr ? controller.usual_class
                                                                     : controller.class_controller;
  }

  const Controller* modelled_controller(std::string_view name) const {
    if (const manifest::IngressClass* described = catalog_.ingress_class(name))
      return find_modelled(&Controller::class_controller, described->controller);
    for (const Controller* controller : routes::profiles()) {
      if (!controller->is_own() && class_for(*controller) == name) return controller;
    }
    return name == routes::kNoClass && !profile_.is_own() ? &profile_ : nullptr;
  }

  LintTable table_for(std::string_view name, const std::string& claim) const {
    if (!claim.empty() || routes::is_own_class(name, catalog_)) return own_table(claim);
    const Controller* modelled = modelled_controller(name);
    return {{}, modelled != nullptr ? modelled : &routes::unmodelled_controller()};
  }

  const routes::Catalog& catalog_;
  const Controller& profile_;

  // By claim, class, and the object if it stands alone.
  std::map<std::tuple<std::string_view, std::string_view, std::string>, LintTable> tables_;
};

}  // namespace

std::vector<LintTable> divide(std::span<const Declaration> all, const routes::Catalog& catalog,
                              const BuildOptions& options) {
  Divider divider(catalog, *options.table.controller);
  if (options.selection.names_class()) {
    LintTable table = divider.own_table(options.selection.claim);
    table.declarations =
        routes::select(all, options.selection, routes::WithoutOwnClass::kSelectNothing)
            ->declarations;
    return {std::move(table)};
  }
  for (const Declaration& declaration : all) {
    if (options.selection.admits(*declaration.object)) divider.add(declaration);
  }
  return divider.take();
}

}  // namespace minke::driver
