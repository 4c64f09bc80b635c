#include "compiler/objects/core.h"

namespace minke::manifest {

std::vector<Kind> core_kinds() {
  constexpr Coverage kPartial = Coverage::kPartial;
  return {
      kind_for<Service>({.plural = "services",
                         .role = Role::kBackend,
                         .coverage = kPartial,
                         .versions = {version<service_shape, read_service>("v1")}}),
      kind_for<EndpointSlice>(
          {.plural = "endpointslices",
           .role = Role::kBackend,
           .coverage = kPartial,
           .versions = {version<endpoint_slice_shape, read_endpoint_slice>("discovery.k8s.io/v1"),
                        version<endpoint_slice_shape, read_endpoint_slice>(
                            "discovery.k8s.io/v1beta1", "1.25")}}),
      kind_for<Endpoints>({.plural = "endpoints",
                           .role = Role::kBackend,
                           .coverage = kPartial,
                           .versions = {version<endpoints_shape, read_endpoints>("v1")}}),
      kind_for<Secret>({.plural = "secrets",
                        .role = Role::kSecret,
                        .coverage = kPartial,
                        .versions = {version<secret_shape, read_secret>("v1")}}),
      kind_for<ConfigMap>(
          {.plural = "configmaps",
           .role = Role::kData,
           .coverage = kPartial,
           .versions = {version<config_map_shape, read_config_map>("v1").only_in_files()}}),
  };
}

}  // namespace minke::manifest
