#include "compiler/apis/kong/api.h"

#include "compiler/apis/kong/objects.h"

namespace minke::lint {
// Each is defined in the file of its name, under rules/.
extern const Rule kMissingKongService;
}  // namespace minke::lint

namespace minke::kong {

routes::Api api() {
  using namespace manifest;
  constexpr std::string_view kGroup = "k8s.cdiscount.com/v1alpha1",
                             kApim = "apim.cdiscount.com/v1alpha1";
  const auto backend = [](const Object& service) {
    return routes::backend_of(static_cast<const KongService&>(service));
  };
  return {.kinds = {kind_for<KongRoute>(
                        {.plural = "kongroutes",
                         .is_crd = true,
                         .versions = {version<kong_route_shape, read_kong_route>(kGroup),
                                      version<apim_route_shape, read_apim_route>(kApim)},
                         .declare = routes::declare_as<KongRoute, routes::declare_kong_route>}),
                    kind_for<KongService>(
                        {.plural = "kongservices",
                         .is_crd = true,
                         .versions = {version<kong_service_shape, read_kong_service>(kGroup),
                                      version<apim_service_shape, read_apim_service>(kApim)},
                         .backend = backend})},
          .rules = {&lint::kMissingKongService},
          .report_status = report_status};
}

}  // namespace minke::kong
