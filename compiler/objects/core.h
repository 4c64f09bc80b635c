// The kinds of Kubernetes' own that routes lead to: Services, their endpoints, Secrets and
// ConfigMaps.
#pragma once

#include "compiler/objects/kind.h"

namespace minke::manifest {

std::vector<Kind> core_kinds();

Shape service_shape();
void read_service(const Field& root, Service& service);
Shape endpoint_slice_shape();
void read_endpoint_slice(const Field& root, EndpointSlice& slice);
Shape endpoints_shape();
void read_endpoints(const Field& root, Endpoints& endpoints);
Shape secret_shape();
void read_secret(const Field& root, Secret& secret);
Shape config_map_shape();
void read_config_map(const Field& root, ConfigMap& map);

// A field of the shape kPort.
PortRef read_port(const Field& port);

// The status.loadBalancer that several kinds have.
Shape load_balancer_shape();

}  // namespace minke::manifest
