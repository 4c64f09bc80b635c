#include "compiler/driver/tables.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "compiler/lint/annotation/controllers.h"
#include "compiler/routes/front_ends.h"

namespace minke::driver {
namespace {

using lint::Controller;
using routes::Declaration;

constexpr std::string_view kNginxController = "k8s.io/ingress-nginx";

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
  Divider(const routes::Catalog& catalog, Profile profile) : catalog_(catalog), profile_(profile) {
    const auto& classes = catalog.objects().classes;
    const auto named = std::ranges::find(
        classes, kNginxController, [](const auto& c) -> std::string_view { return c->controller; });
    if (named != classes.end()) {
      nginx_class_ = (*named)->name.value;
    } else if (catalog.ingress_class(lint::kNginxClass) == nullptr) {
      nginx_class_ = lint::kNginxClass;
    }
  }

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

  LintTable own_table(std::string claim) const {
    return {{},
            profile_ == Profile::kIngressNginx ? Controller::kIngressNginx : Controller::kMinke,
            profile_,
            std::move(claim)};
  }

 private:
  // An object with no class that carries another controller's annotations is that controller's.
  std::string_view class_of(const Declaration& declaration) const {
    const bool has_class = declaration.written_class || catalog_.default_class() != nullptr;
    if (has_class || declaration.object->kind != "Ingress") return declaration.class_name;
    const lint::KnownController* known = lint::annotating_controller(*declaration.object);
    if (known == nullptr) return declaration.class_name;
    if (profile_ == Profile::kIngressNginx &&
        (known->usual_class == lint::kNginxClass || known->usual_class.empty())) {
      return declaration.class_name;
    }
    return known->usual_class == lint::kNginxClass ? nginx_class_ : known->usual_class;
  }

  LintTable table_for(std::string_view name, const std::string& claim) const {
    if (!claim.empty() || routes::is_own_class(name, catalog_)) return own_table(claim);
    const manifest::IngressClass* described = catalog_.ingress_class(name);
    const bool nginx =
        described != nullptr ? described->controller == kNginxController : name == nginx_class_;
    if (nginx || (name == routes::kNoClass && profile_ == Profile::kIngressNginx))
      return {{}, Controller::kIngressNginx, Profile::kIngressNginx};
    return {{}, Controller::kOther, Profile::kKubernetes};
  }

  const routes::Catalog& catalog_;
  Profile profile_;
  std::string_view nginx_class_ = kNginxController;  // No class has this name.
  // By claim, class, and the object if it stands alone.
  std::map<std::tuple<std::string_view, std::string_view, std::string>, LintTable> tables_;
};

}  // namespace

std::vector<LintTable> divide(std::span<const Declaration> all, const routes::Catalog& catalog,
                              const BuildOptions& options) {
  Divider divider(catalog, options.table.profile);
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
