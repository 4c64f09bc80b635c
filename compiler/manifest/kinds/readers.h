// Each kind has a shape, and a function that reads its values and reports those that are invalid.
#pragma once

#include "compiler/manifest/kinds/field.h"
#include "compiler/manifest/kinds/shape.h"
#include "compiler/manifest/objects.h"

namespace minke::manifest {

Shape ingress_shape();
Shape legacy_ingress_shape();
void read_ingress(const Field& root, Ingress& ingress);
// How to write a v1beta1 Ingress in v1.
std::string ingress_migration(const Field& root);

Shape ingress_class_shape();
void read_ingress_class(const Field& root, IngressClass& ingress_class);
// The apiGroup, kind and name of a resource backend or of a class's parameters.
void validate_object_reference(const Field& reference);

Shape service_shape();
void read_service(const Field& root, Service& service);
Shape endpoint_slice_shape();
void read_endpoint_slice(const Field& root, EndpointSlice& slice);
Shape endpoints_shape();
void read_endpoints(const Field& root, Endpoints& endpoints);
// A field of the shape kPort.
PortRef read_port(const Field& port);

Shape secret_shape();
void read_secret(const Field& root, Secret& secret);

// The "apim" spelling is that of the group apim.cdiscount.com.
Shape kong_service_shape();
Shape apim_service_shape();
void read_kong_service(const Field& root, KongService& service);
void read_apim_service(const Field& root, KongService& service);
Shape kong_route_shape();
Shape apim_route_shape();
void read_kong_route(const Field& root, KongRoute& route);
void read_apim_route(const Field& root, KongRoute& route);

Shape ingress_point_shape();
void read_ingress_point(const Field& root, IngressPoint& point);
Shape claim_shape();
void read_claim(const Field& root, Claim& claim);

// The status.loadBalancer of an Ingress, which an IngressPoint has too.
Shape load_balancer_shape();

}  // namespace minke::manifest
