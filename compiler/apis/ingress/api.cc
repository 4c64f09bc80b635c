#include "compiler/apis/ingress/api.h"

#include "compiler/apis/ingress/objects.h"
#include "compiler/apis/ingress/settings.h"
#include "runtime/base/json.h"

namespace minke::lint {
// Each is defined in the file of its name, under rules/.
extern const Rule kRegexInLiteralPath, kResourceBackend, kTlsHostWithoutRule;
}  // namespace minke::lint

namespace minke::ingress {
namespace {

Json status_fields(routes::Addresses addresses) {
  if (addresses.empty()) return Json::object();
  return {{"loadBalancer", routes::load_balancer(addresses)}};
}

void report_status(const routes::StatusContext& context,
                   std::vector<routes::ObjectStatus>& statuses) {
  add_selected(
      context, manifest::Ingress::kKind,
      [](uint32_t, routes::ObjectStatus& status) { status.fields = status_fields; }, statuses);
}

}  // namespace

routes::Api api() {
  using namespace manifest;
  const auto legacy = version<legacy_ingress_shape, read_ingress>;
  const auto of_class = version<ingress_class_shape, read_ingress_class>;
  return {
      .kinds = {kind_for<Ingress>(
                    {.plural = "ingresses",
                     .is_standard = true,
                     .versions = {version<ingress_shape, read_ingress>("networking.k8s.io/v1"),
                                  legacy("networking.k8s.io/v1beta1", "1.22"),
                                  legacy("extensions/v1beta1", "1.22")},
                     .migration = ingress_migration,
                     .declare = routes::declare_as<Ingress, routes::declare_ingress>}),
                kind_for<IngressClass>(
                    {.plural = "ingressclasses",
                     .role = Role::kSetting,
                     .is_standard = true,
                     .versions = {of_class("networking.k8s.io/v1", {}),
                                  of_class("networking.k8s.io/v1beta1", "1.22")}})},
      .rules = {&lint::kRegexInLiteralPath, &lint::kResourceBackend, &lint::kTlsHostWithoutRule},
      .report_status = report_status,
      .settings = add_settings};
}

}  // namespace minke::ingress
