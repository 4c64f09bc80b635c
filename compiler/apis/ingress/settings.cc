#include "compiler/apis/ingress/settings.h"

#include "compiler/apis/ingress/objects.h"
#include "compiler/routes/custom_objects.h"
#include "runtime/base/text.h"

namespace minke::ingress {
namespace {

using manifest::Ingress;
using routes::TableSettings;
namespace cause = routes::cause;

// `reference` ends in "Kind/name".
void add_named_object(const routes::Catalog& catalog, std::string_view reference,
                      std::string_view name_space, routes::Settings& settings) {
  const std::vector<std::string_view> parts = split(reference, '/');
  if (parts.size() >= 2)
    routes::add_content_of(catalog, parts[parts.size() - 2], name_space, parts.back(), settings);
}

void add_resources(const routes::Catalog& catalog, const routes::Declaration& declaration,
                   routes::Settings& settings) {
  for (const routes::BackendRef* backend : declaration.backends())
    add_named_object(catalog, backend->resource, backend->name_space, settings);
}

void add_paths(const Ingress& ingress, const routes::Declaration& declaration, uint32_t origin,
               bool is_modelled, TableSettings& settings) {
  auto rule = declaration.paths.begin();
  for (const manifest::IngressRule& written : ingress.rules) {
    for (const manifest::IngressPath& path : written.paths) {
      if (rule == declaration.paths.end()) return;  // It is over a limit, and has stand-ins.
      const std::string& field = (rule++)->path.path;
      const auto add = [&](const char* name, const std::string& value) {
        settings.by_path[{origin, field}][name] = {value, cause::kSetting, ingress.id()};
      };
      if (!path.backend.resource.empty()) add("resource backend", path.backend.resource);
      // The spec leaves the meaning of such a path to the controller.
      if (!is_modelled && path.type == manifest::PathType::kImplementationSpecific)
        add("ImplementationSpecific path", path.path.value);
    }
  }
}

// An entry with no Secret asks for the controller's default certificate.
void add_default_certificates(const Ingress& ingress, TableSettings& settings) {
  for (const manifest::IngressTls& tls : ingress.tls) {
    if (!tls.secret.value.empty()) continue;
    const auto add = [&](const std::string& host) {
      settings.by_host[host]["tls without a Secret"] = {"present", cause::kCertificate,
                                                        ingress.id()};
    };
    for (const manifest::Text& host : tls.hosts) add(host.value);
    if (!tls.hosts.empty()) continue;
    for (const manifest::IngressRule& rule : ingress.rules) add(rule.host.value);
  }
}

}  // namespace

void add_settings(const routes::Catalog& catalog, const routes::TablePlan& plan,
                  const Table& /*table*/, TableSettings& settings) {
  const bool is_own = plan.controller->is_own();
  const bool is_modelled = plan.controller->model != routes::Controller::Model::kSpecOnly;
  for (uint32_t origin = 0; origin < plan.declarations.size(); ++origin) {
    const routes::Declaration& declaration = *plan.declarations[origin];
    if (declaration.object->kind != Ingress::kKind) continue;
    const auto& ingress = static_cast<const Ingress&>(*declaration.object);
    add_paths(ingress, declaration, origin, is_modelled, settings);
    if (ingress.default_backend && !ingress.default_backend->resource.empty()) {
      settings.by_origin[origin]["default resource backend"] = {ingress.default_backend->resource,
                                                                cause::kSetting, ingress.id()};
    }
    if (is_own) continue;
    add_resources(catalog, declaration, settings.by_origin[origin]);
    add_default_certificates(ingress, settings);
    const manifest::IngressClass* described = catalog.ingress_class(declaration.class_name);
    if (described == nullptr) continue;
    if (!described->parameters.empty())
      settings.of_table["parameters"] = {described->parameters, cause::kClass, described->id()};
    add_named_object(catalog, described->parameters, "", settings.of_table);
    settings.of_table["controller"] = {described->controller, cause::kClass, described->id()};
  }
}

}  // namespace minke::ingress
