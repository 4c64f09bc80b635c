#include "compiler/driver/class_controllers.h"

#include <algorithm>

#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

using routes::Controller;
using routes::Declaration;

// Null if minke has no model that `fits`.
const Controller* find_modelled(auto fits) {
  for (const Controller* controller : routes::profiles()) {
    if (!controller->is_own() && fits(*controller)) return controller;
  }
  return nullptr;
}

const Controller* with_usual_class(std::string_view name) {
  return find_modelled([&](const Controller& one) { return one.usual_class == name; });
}

// A second installation of a controller adds a word to its name.
const Controller* named_in(std::string_view class_controller) {
  return find_modelled([&](const Controller& one) {
    return class_controller == one.class_controller || class_controller.contains(one.name());
  });
}

}  // namespace

ClassControllers::ClassControllers(const routes::Catalog& catalog,
                                   std::span<const routes::Declaration> all,
                                   const BuildOptions& options)
    : catalog_(catalog), options_(options) {
  for (const Declaration& declaration : all) {
    const bool hints = is_classless(declaration) || !declaration.object->type->vendor.empty();
    const routes::Vendor* vendor = hints ? vendor_of(declaration) : nullptr;
    if (vendor == nullptr) continue;
    for (const routes::HostRule& host : declaration.hosts) {
      if (host.kind != HostKind::kAny) vendors_by_host_.emplace(host.name.value, vendor);
    }
  }
}

bool ClassControllers::is_classless(const Declaration& declaration) const {
  return declaration.object->type->is_standard && !declaration.written_class &&
         declaration.claim.value.empty() && catalog_.default_class() == nullptr;
}

// Taking an Ingress's last annotation away does not give it to another controller.
const routes::Vendor* ClassControllers::vendor_of(const Declaration& declaration) const {
  const manifest::Object& object = *declaration.object;
  if (!object.type->vendor.empty()) return routes::vendor_of_class(object.type->vendor);
  const routes::Vendor* own = routes::annotating_vendor(object);
  if (own != nullptr || options_.other_version == nullptr) return own;
  const manifest::Object* other =
      options_.other_version->find(object.kind, object.name_space, object.name.value);
  return other != nullptr ? routes::annotating_vendor(*other) : nullptr;
}

const routes::Vendor* ClassControllers::commonest_vendor(const routes::TablePlan& plan) const {
  std::map<const routes::Vendor*, size_t> counts;
  for (const Declaration* declaration : plan.declarations) {
    if (const routes::Vendor* vendor = vendor_of(*declaration)) ++counts[vendor];
  }
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; });
  return most != counts.end() ? most->first : nullptr;
}

std::string_view ClassControllers::class_for(const routes::Vendor& vendor) const {
  const Controller* modelled = with_usual_class(vendor.usual_class);
  if (modelled == nullptr)
    return vendor.usual_class.empty() ? routes::kNoClass : vendor.usual_class;
  for (const auto* described : catalog_.all<manifest::IngressClass>()) {
    if (described->controller == modelled->class_controller) return described->name.value;
  }
  // If its usual class is another's, its own name stands in, which no class can have.
  return catalog_.ingress_class(vendor.usual_class) == nullptr ? vendor.usual_class
                                                               : modelled->class_controller;
}

std::string_view ClassControllers::class_of(const Declaration& declaration) const {
  if (!is_classless(declaration) || options_.profile == ProfileFrom::kFlag ||
      options_.controllers.contains(declaration.class_name)) {
    return declaration.class_name;
  }
  const routes::Vendor* vendor = vendor_of(declaration);
  for (const routes::HostRule& host : declaration.hosts) {
    const auto found = vendors_by_host_.find(host.name.value);
    if (vendor == nullptr && found != vendors_by_host_.end()) vendor = found->second;
  }
  const Controller& profile = *options_.table.controller;
  const bool fits_profile =
      vendor != nullptr && !profile.is_own() &&
      (vendor->usual_class == profile.usual_class || vendor->usual_class.empty());
  return vendor == nullptr || fits_profile ? declaration.class_name : class_for(*vendor);
}

void ClassControllers::assume(std::string_view name, routes::TablePlan& plan) const {
  const auto choose = [&](const Controller* controller, std::string_view basis,
                          std::string_view who = "") {
    plan.controller = controller != nullptr ? controller : &routes::unmodelled_controller();
    plan.served_by = plan.controller->model == Controller::Model::kSpecOnly ? who
                     : plan.controller->is_own()                            ? routes::kOwnClass
                                                 : plan.controller->name();
    plan.basis = basis;
  };
  const Controller* profile = options_.table.controller;
  const bool is_named = options_.selection.names_class();
  if (options_.profile == ProfileFrom::kFlag) return choose(profile, "--profile");
  if (options_.profile == ProfileFrom::kSettings && is_named)
    return choose(profile, "the setting profile");

  const manifest::IngressClass* described = catalog_.ingress_class(name);
  const Controller* modelled = described != nullptr ? named_in(described->controller) : nullptr;
  const auto mapped = options_.controllers.find(std::string(name));
  const Controller* named =
      mapped != options_.controllers.end() ? controller_named(mapped->second) : nullptr;
  // One controller may serve the IngressClass of another, in its place.
  if (named != nullptr &&
      (modelled == nullptr || modelled->class_controller == named->class_controller))
    return choose(named, "the setting controllers", mapped->second);
  if (!plan.claim.empty() || routes::is_own_class(name, catalog_)) return choose(profile, "");
  if (described != nullptr) return choose(modelled, "its IngressClass", described->controller);
  if (name == routes::kNoClass && !profile->is_own()) return choose(profile, "the setting profile");

  const bool is_written = std::ranges::any_of(
      plan.declarations, [&](const Declaration* one) { return one->class_name == name; });
  const Controller* usual = with_usual_class(name);
  if (usual != nullptr && is_written) return choose(usual, "its name");
  if (const routes::Vendor* vendor = commonest_vendor(plan);
      vendor != nullptr && !routes::vendor_of_class(name))
    return choose(with_usual_class(vendor->usual_class), "its objects' annotations", vendor->name);
  if (const routes::Vendor* vendor = routes::vendor_of_class(name))
    return choose(usual, is_written ? "its name" : "its objects' annotations", vendor->name);
  usual = find_modelled([&](const Controller& one) { return name.contains(one.usual_class); });
  // Whoever names a class that nothing else accounts for would have compile take it.
  if (usual == nullptr && is_named) return choose(profile, "");
  choose(usual, usual != nullptr ? "its name" : "");
}

const Controller* controller_named(std::string_view name) {
  if (const Controller* profile = routes::find_profile(name)) return profile;
  if (const Controller* usual = with_usual_class(name)) return usual;
  return name == "other" || routes::vendor_of_class(name) != nullptr
             ? &routes::unmodelled_controller()
             : nullptr;
}

}  // namespace minke::driver
